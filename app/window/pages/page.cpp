#include "app/window/pages/page.h"

namespace gg {

Page::Page(Session& session, const QString& title) : session_(session) {
    setAccessibleName(title);
    column_->setContentsMargins({});
    column_->setSpacing(10);
}

PointedView* Page::view(const QString& sheet) const {
    const auto found = std::ranges::find(views_, sheet, &PointedView::sheet);
    return found == views_.end() ? nullptr : *found;
}

Card* Page::makeFigureCard(const FigureKind& kind) {
    auto* card = new Card(session_, kind);
    card->body->addWidget(own(new FigureView(session_, kind)));
    card->setMinimumSize(230, kind.isChart ? 120 : 200);
    return card;
}

Splitter* Page::split(const char* key, Qt::Orientation orientation, const std::vector<Splitter::Part>& parts) {
    return splitters_.emplace_back(new Splitter(key, orientation, parts));
}

} // namespace gg
