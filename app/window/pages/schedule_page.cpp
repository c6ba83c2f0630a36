#include "app/window/pages/schedule_page.h"

#include "app/figures/block_colours.h"
#include "app/render/paint.h"
#include "app/window/pages/timeline_card.h"

#include <QComboBox>
#include <QPainter>
#include <QStackedWidget>

namespace gg {

/// Lies over the cards, since the link crosses from one to another.
class LinkOverlay : public QWidget {
public:
    explicit LinkOverlay(QWidget* page) : QWidget(page) { setAttribute(Qt::WA_TransparentForMouseEvents); }

    DrawList list; ///< In the page's coordinates

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.translate(-pos());
        paint(painter, list);
    }
};

SchedulePage::SchedulePage(Session& session)
    : Page(session, qi18n("Schedule")), grid_(own(new GridView(session))),
      gpu_(own(new FigureView(session, figures::gpu))) {
    auto* grid = new Card(session, figures::grid);
    auto* gpu = new Card(session, figures::gpu);
    grid->body->addWidget(grid_);
    gpu->body->addWidget(gpu_);
    for (Card* card : {grid, gpu}) card->setMinimumSize(230, 240);
    QStringList colourings;
    for (const auto& name : colouringNames) colourings << translated(name.label);
    grid->header->addWidget(makeViewChoice(
        session, translated("How blocks are coloured"), colourings,
        [](const ViewState& view) { return static_cast<int>(view.colouring); },
        [](ViewState& view, int index) { view.colouring = colouringNames[index].colouring; }));
    // A launch that works on pictures shows those in place of the hierarchy, which the Memory page has too.
    auto* third = new QStackedWidget;
    third->addWidget(makeFigureCard(figures::hierarchy));
    third->addWidget(makeFigureCard(figures::pictures));
    const auto chooseThird = [&session, third] { third->setCurrentIndex(session.stepping.hasPictures() ? 1 : 0); };
    connect(&session.runs, &Runs::changed, third, chooseThird);
    connect(&session.stepping, &Stepping::changed, third, chooseThird);
    auto* columns = split("scheduleColumns", Qt::Horizontal, {{grid, 34}, {gpu, 38}, {third, 28}});
    auto* timeline = new TimelineCard(session);
    own(&timeline->view());
    column_->addWidget(split("scheduleRows", Qt::Vertical, {{columns, 63}, {timeline, 37}}));

    link_ = new LinkOverlay(this); // The last child lies on top.
    link_->hide();
    // A queued call comes after the change at hand and before the next frame. The link and the frame then use the same
    // draw lists.
    for (const FigureView* view : {static_cast<FigureView*>(grid_), gpu_})
        connect(view, &FigureView::invalidated, this, &SchedulePage::placeLink, Qt::QueuedConnection);
}

void SchedulePage::showEvent(QShowEvent*) { placeLink(); }

void SchedulePage::placeLink() {
    if (!isVisible()) return;
    const auto inGrid = grid_->drawList().anchor;
    const auto onGpu = gpu_->drawList().anchor;
    link_->setVisible(inGrid && onGpu);
    if (!inGrid || !onGpu) return;
    const auto anchored = [this](const QWidget& view, const QRectF& anchor) {
        const QPoint corner = view.mapTo(this, QPoint());
        return Anchored{QRect(corner, view.size()), anchor.translated(corner)};
    };
    const Anchored from = anchored(*grid_, *inGrid), to = anchored(*gpu_, *onGpu);
    link_->list = linkFigure(grid_->scene(), from, to);
    link_->setGeometry((from.anchor | to.anchor).toAlignedRect().adjusted(0, -2, 0, 0));
    link_->update();
}

} // namespace gg
