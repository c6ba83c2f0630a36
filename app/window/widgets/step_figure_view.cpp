#include "app/window/widgets/step_figure_view.h"

#include "app/figures/focus.h"

#include <QApplication>
#include <QMouseEvent>

namespace gg {

StepFigureView::StepFigureView(Session& session, const StepFigureKind& kind)
    : PointedView(kind.id, kind.title()), session_(session), kind_(kind) {
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&session.view, &View::changed, this, &StepFigureView::invalidate);
    connect(&session.stepping, &Stepping::changed, this, &StepFigureView::invalidate);
}

const DrawList& StepFigureView::drawList() {
    if (list_) return *list_;
    const Theme& theme = session_.view.theme();
    drawn_ = session_.stepping.current();
    if (drawn_) return list_.emplace(kind_.draw({*drawn_, session_.view.state().step, theme, size()}));
    const bool explains = &kind_ == &figures::arrays || &kind_ == &figures::history;
    return list_.emplace(explains ? noticeFigure(theme, size(), session_.stepping.notice()) : DrawList());
}

void StepFigureView::invalidate() {
    list_.reset();
    drawn_.reset();
    update();
}

void StepFigureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) press_ = {event->position(), session_.view.state()};
}

void StepFigureView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    const auto drag = drawList().drag; // A change of the view drops the list.
    if (!press_) return setCursor(drawList().hitAt(point).act ? Qt::PointingHandCursor : Qt::ArrowCursor);
    press_->isDrag =
        drag && (press_->isDrag || (point - press_->point).manhattanLength() >= QApplication::startDragDistance());
    if (press_->isDrag) session_.view.change([&](ViewState& view) { drag(view, press_->view, press_->point, point); });
}

void StepFigureView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto press = std::exchange(press_, std::nullopt); !press || press->isDrag) return;
    if (const Hit hit = drawList().hitAt(event->position()); hit.act) session_.view.change(hit.act);
}

void StepFigureView::wheelEvent(QWheelEvent* event) {
    const auto turn = drawList().turnWheel;
    if (!turn) return event->ignore();
    const QPoint angle = event->angleDelta();
    const bool isAcross = std::abs(angle.x()) > std::abs(angle.y());
    // A touchpad sends a notch in many small parts.
    const std::div_t turned = std::div(turned_ + (isAcross ? angle.x() : angle.y()), QWheelEvent::DefaultDeltasPerStep);
    turned_ = turned.rem;
    const bool isSideways = isAcross || event->modifiers().testFlag(Qt::ShiftModifier);
    if (turned.quot != 0)
        session_.view.change([&](ViewState& view) { turn(view, event->position(), turned.quot, isSideways); });
}

} // namespace gg
