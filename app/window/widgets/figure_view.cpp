#include "app/window/widgets/figure_view.h"

#include "app/figures/focus.h"
#include "app/figures/grid_layout.h"
#include "app/window/widgets/style.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace gg {

FigureView::FigureView(Session& session, const FigureKind& kind)
    : PointedView(kind.id, kind.title()), session_(session), kind_(kind) {
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);

    connect(&session.view, &View::changed, this, &FigureView::invalidate);
    connect(&session.engine, &Engine::changed, this, [this] {
        if (!session_.runs.current()) invalidate();
    });
}

const DrawList& FigureView::drawList() {
    if (list_) return *list_;
    const auto run = session_.runs.current();
    const Theme& theme = session_.view.theme();
    if (run) return list_.emplace(kind_.draw({*run, session_.view.state(), theme, size(), pointer_}));
    const bool explains = !session_.engine.problem().isEmpty() && &kind_ != &figures::resident;
    return list_.emplace(
        explains ? noticeFigure(theme, size(), qi18n("There is no picture.\nThe Launch panel says why.")) : DrawList());
}

void FigureView::invalidate() {
    list_.reset();
    if (!session_.runs.current()) press_.reset(); // A drag has nothing left to move.
    update();
    emit invalidated();
}

Hit FigureView::hitAt(QPointF point) { return drawList().hitAt(point); }

void FigureView::paintEvent(QPaintEvent*) { paintList(drawList(), session_.view.theme()); }

void FigureView::resizeEvent(QResizeEvent*) { invalidate(); }

void FigureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && session_.runs.current())
        press_ = {event->position(), session_.view.state()};
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (press_ && (event->position() - press_->point).manhattanLength() >= QApplication::startDragDistance() / 2.0)
        press_->isDrag = true;
    if (press_ && press_->isDrag)
        drag(press_->point, event->position(), press_->view);
    else if (followsPointer())
        invalidate();
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto press = std::exchange(press_, std::nullopt); !press || press->isDrag) return;
    const Hit hit = hitAt(event->position());
    if (hit.act)
        session_.view.change(hit.act);
    else if (hit.sm)
        session_.view.select({hit.block, hit.sm});
}

void FigureView::drag(QPointF, QPointF to, const ViewState&) {
    if (const Hit hit = hitAt(to); hit.followsDrag) session_.view.change(hit.act);
}

void FigureView::wheelEvent(QWheelEvent* event) {
    if (!kind_.turnWheel || !session_.runs.current()) return event->ignore();
    // A touchpad sends a notch in many small parts.
    const auto [notches, rest] = std::div(turned_ + event->angleDelta().y(), QWheelEvent::DefaultDeltasPerStep);
    turned_ = rest;
    if (notches != 0)
        session_.view.change(
            [&, count = notches](ViewState& view) { kind_.turnWheel(*session_.runs.current(), view, count); });
}

void FigureView::leaveEvent(QEvent*) {
    pointer_.reset();
    if (followsPointer()) invalidate();
}

double zoomFactor(const QWheelEvent& event) { return std::pow(1.3, event.angleDelta().y() / 120.0); }

void GridView::zoom(double factor, std::optional<QPointF> about) {
    if (!session_.runs.current()) return;
    const GridLayout layout(session_.runs.current()->launch.shape, size(), session_.view.state().grid);
    session_.view.change(
        [&](ViewState& view) { view.grid = layout.zoomed(factor, about.value_or(layout.area().center())); });
}

void GridView::focusOn(BlockId block) {
    if (!session_.runs.current()) return;
    session_.view.change([&](ViewState& view) {
        view.grid = GridLayout(session_.runs.current()->launch.shape, size(), view.grid).focusedOn(block);
    });
}

void GridView::wheelEvent(QWheelEvent* event) { zoom(zoomFactor(*event), event->position()); }

void GridView::mouseDoubleClickEvent(QMouseEvent* event) {
    const auto block = hitAt(event->position()).block;
    if (block && (session_.view.state().grid.zoom <= 1 || !followsPointer()))
        focusOn(*block);
    else
        session_.view.change([](ViewState& view) { view.grid = {}; });
}

void GridView::drag(QPointF from, QPointF to, const ViewState& before) {
    session_.view.change([&](ViewState& view) {
        view.grid = GridLayout(session_.runs.current()->launch.shape, size(), before.grid).panned(to - from);
    });
}

bool GridView::followsPointer() const {
    return session_.runs.current() &&
           GridLayout(session_.runs.current()->launch.shape, size(), session_.view.state().grid).showsThreads();
}

} // namespace gg
