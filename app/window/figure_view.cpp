#include "app/window/figure_view.h"

#include "app/figures/grid_layout.h"
#include "app/render/gl_quads.h"
#include "app/render/paint.h"
#include "app/window/style.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace gg {

FigureView::FigureView(Session& session, const FigureKind& kind)
    : PointedView(kind.id, kind.title()), session_(session), kind_(kind) {
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&session, &Session::runChanged, this, [this] { list_.reset(); }); // It refers to the run before.
    connect(&session, &Session::viewChanged, this, &FigureView::invalidate);
}

const DrawList& FigureView::drawList() {
    if (list_) return *list_;
    const auto& run = session_.run();
    return list_.emplace(run ? kind_.draw({*run, session_.view(), session_.theme(), size(), pointer_}) : DrawList());
}

void FigureView::invalidate() {
    list_.reset();
    update();
    emit invalidated();
}

Hit FigureView::hitAt(QPointF point) { return drawList().hitAt(point); }

void FigureView::paintEvent(QPaintEvent*) {
    constexpr std::size_t worthOpenGl = 200; // Quads; QPainter is done with fewer before OpenGL has answered.
    const DrawList& list = drawList();
    QPainter painter(this);
    GlQuads* openGl = list.quadCount() >= worthOpenGl ? GlQuads::shared() : nullptr;
    if (openGl && openGl->paint(painter, list, size(), session_.theme().card)) {
        paintMarks(painter, list);
    } else {
        painter.fillRect(rect(), session_.theme().card);
        paint(painter, list);
    }
    paintKeyboardPointer(painter, session_.theme());
}

void FigureView::resizeEvent(QResizeEvent*) { invalidate(); }

void FigureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && session_.run()) press_ = {event->position(), session_.view()};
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
        session_.changeView(hit.act);
    else if (hit.sm)
        session_.select({hit.block, hit.sm});
}

void FigureView::drag(QPointF, QPointF to, const ViewState&) {
    if (const Hit hit = hitAt(to); hit.followsDrag) session_.changeView(hit.act);
}

void FigureView::wheelEvent(QWheelEvent* event) {
    if (!kind_.turnWheel || !session_.run()) return event->ignore();
    // A touchpad sends a notch in many small parts.
    const auto [notches, rest] = std::div(turned_ + event->angleDelta().y(), QWheelEvent::DefaultDeltasPerStep);
    turned_ = rest;
    if (notches != 0)
        session_.changeView([&, count = notches](ViewState& view) { kind_.turnWheel(*session_.run(), view, count); });
}

void FigureView::leaveEvent(QEvent*) {
    pointer_.reset();
    if (followsPointer()) invalidate();
}

double zoomFactor(const QWheelEvent& event) { return std::pow(1.3, event.angleDelta().y() / 120.0); }

void GridView::zoom(double factor, std::optional<QPointF> about) {
    if (!session_.run()) return;
    const GridLayout layout(session_.run()->launch.shape, size(), session_.view().grid);
    session_.changeView(
        [&](ViewState& view) { view.grid = layout.zoomed(factor, about.value_or(layout.area().center())); });
}

void GridView::focusOn(BlockId block) {
    session_.changeView([&](ViewState& view) {
        view.grid = GridLayout(session_.run()->launch.shape, size(), view.grid).focusedOn(block);
    });
}

void GridView::wheelEvent(QWheelEvent* event) { zoom(zoomFactor(*event), event->position()); }

void GridView::mouseDoubleClickEvent(QMouseEvent* event) {
    const auto block = hitAt(event->position()).block;
    if (block && (session_.view().grid.zoom <= 1 || !followsPointer()))
        focusOn(*block);
    else
        session_.changeView([](ViewState& view) { view.grid = {}; });
}

void GridView::drag(QPointF from, QPointF to, const ViewState& before) {
    session_.changeView([&](ViewState& view) {
        view.grid = GridLayout(session_.run()->launch.shape, size(), before.grid).panned(to - from);
    });
}

bool GridView::followsPointer() const {
    return session_.run() && GridLayout(session_.run()->launch.shape, size(), session_.view().grid).showsThreads();
}

} // namespace gg
