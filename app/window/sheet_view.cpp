#include "app/window/sheet_view.h"

#include "app/render/sheet_file.h"

#include <qcustomplot.h>

namespace gg {

SheetView::SheetView(Session& session, const QString& name, const QString& title,
                     std::function<std::optional<Sheet>()> sheet, QString notice, bool isLarge)
    : PointedView(name, title), session_(session), source_(std::move(sheet)), notice_(std::move(notice)),
      isLarge_(isLarge) {
    for (const auto signal : {&Session::viewChanged, &Session::pinnedChanged, &Session::programViewChanged})
        connect(&session, signal, this, [this] { drawn_.clear(), update(); }); // It may refer to what has gone.
}

QString SheetView::tipAt(QPointF point) {
    for (const auto& [corner, list] : drawn_)
        if (const Hit hit = list.hitAt(point / zoom_ - corner); !hit.tip.isEmpty()) return hit.tip;
    return {};
}

std::pair<QString, qsizetype> SheetView::textAt(QPointF point) {
    for (const auto& [corner, list] : drawn_)
        if (auto found = list.textAt(point / zoom_ - corner); !found.first.isEmpty()) return found;
    return {};
}

void SheetView::paintEvent(QPaintEvent*) {
    const Theme& theme = session_.theme();
    QCPPainter painter(this);
    Canvas canvas(painter, theme);
    drawn_.clear();
    sheet_ = source_();
    if (!sheet_) {
        const QRect inside = canvas.card(rect(), "", "");
        canvas.draw(noticeFigure(theme, inside.size(), notice_), inside.topLeft());
    } else if (isLarge_) {
        zoom_ = std::min({std::max(width() / 800.0, 1.0), 1.0 * width() / sheet_->leastSize.width(),
                          1.0 * height() / sheet_->leastSize.height()});
        painter.scale(zoom_, zoom_);
        paintSheet(canvas, *sheet_, {&theme, QSizeF(size()) / zoom_}, sheet_->playheadNs);
    } else {
        sheet_->draw(canvas, rect(), sheet_->playheadNs);
    }
    drawn_ = std::move(canvas.drawn);
    paintKeyboardPointer(painter, theme);
}

} // namespace gg
