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
    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, [this] {
        drawing_.reset();
        update();
    });
    connect(&session.view, &View::changed, this, &FigureView::invalidate);
    if (kind.drawsBlocksAlone()) connect(&session.view, &View::estimateChanged, this, &FigureView::invalidate);
    connect(&session.view, &View::runShown, this, &FigureView::startDrawing);
    connect(&session.engine, &Engine::changed, this, [this] {
        if (!session_.runs.current()) invalidate();
    });
}

Drawing* FigureView::drawing() {
    if (!drawing_ && session_.runs.current())
        drawing_.emplace(kind_, session_.view.portrayedBy(kind_), session_.view.theme(), size(), devicePixelRatioF(),
                         pointer_);
    return drawing_ ? &*drawing_ : nullptr;
}

void FigureView::startDrawing() {
    if (isVisible() && !kind_.readsSteps() && drawing()) drawing()->start();
}

const DrawList& FigureView::drawList() {
    if (drawing()) return drawing()->list();
    QString why;
    if (session_.engine.progress()) why = qi18n("The launch is still running.\nIts progress is shown at the left.");
    if (!session_.engine.problem().isEmpty()) why = qi18n("There is no picture.\nThe red note at the left says why.");
    const bool explains = !why.isEmpty() && &kind_ != &figures::resident;
    return notice_ = explains ? noticeFigure(session_.view.theme(), size(), why) : DrawList();
}

bool FigureView::awaitsValues() const {
    const auto run = session_.runs.current();
    return kind_.needsValues && isVisible() && run && !run->replay(shownBlock(*run, session_.view.state()));
}

void FigureView::invalidate() {
    // Values come a moment after their run, and the figure would flicker without them.
    if (drawing_ && awaitsValues() && !session_.view.state().isMoving) {
        if (!patience_.isActive()) patience_.start(600);
        return;
    }
    patience_.stop();
    drawing_.reset();
    if (!session_.runs.current()) press_.reset(); // A drag has nothing left to move.
    update();
    // One action often changes the view several times, so drawing starts once it is through.
    if (isVisible()) QMetaObject::invokeMethod(this, &FigureView::startDrawing, Qt::QueuedConnection);
    emit invalidated();
}

Hit FigureView::hitAt(QPointF point) { return drawList().hitAt(point); }

void FigureView::paintEvent(QPaintEvent*) {
    if (drawing_ && drawing_->pixelRatio != devicePixelRatioF()) drawing_.reset(); // It is on another screen now.
    if (const Drawing* drawn = drawing())
        paintImage(drawn->image(), drawn->list(), drawn->scene.theme, calloutsOf(drawn->scene.run.trace.spec));
    else
        paintList(drawList(), session_.view.theme());
}

void FigureView::resizeEvent(QResizeEvent*) {
    drawing_.reset();
    invalidate();
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && session_.runs.current())
        press_ = {event->position(), session_.view.state()};
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (press_ && (event->position() - press_->point).manhattanLength() >= QApplication::startDragDistance() / 2.0)
        press_->isDrag = true;
    if (kind_.needsValues && !press_) setCursor(hitAt(*pointer_).act ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (press_ && press_->isDrag)
        drag(press_->point, event->position(), press_->view);
    else if (followsPointer())
        invalidate();
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    if (session_.view.state().isMoving && !session_.playback.isPlaying())
        session_.view.change([](ViewState& view) { view.isMoving = false; });
    if (const auto press = std::exchange(press_, std::nullopt); !press || press->isDrag) return;
    // A picture that only stands in for the next one has nothing left to select.
    const Hit hit = drawing_ && drawing_->portrayed.run != session_.runs.current() ? Hit() : hitAt(event->position());
    if (hit.followsDrag) session_.playback.setPlaying(false);
    if (hit.act)
        session_.view.change(hit.act);
    else if (hit.sm)
        session_.view.select({hit.block, hit.sm});
}

void FigureView::drag(QPointF, QPointF to, const ViewState&) {
    if (const Hit hit = hitAt(to); hit.followsDrag) scrub(hit.act);
}

void FigureView::scrub(const std::function<void(ViewState&)>& move) {
    session_.playback.setPlaying(false);
    session_.view.change([&](ViewState& view) {
        move(view);
        view.isMoving = true;
    });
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
    const GridCamera& camera = session_.view.state().grid;
    if (block && ((camera.zoom <= 1 && !camera.focus) || !followsPointer()))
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
