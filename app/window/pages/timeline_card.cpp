#include "app/window/pages/timeline_card.h"

#include "app/figures/timeline_layout.h"
#include "app/window/widgets/style.h"
#include "app/window/widgets/transport.h"

#include <QGridLayout>
#include <QScrollBar>
#include <QToolButton>
#include <QWheelEvent>

namespace gg {
namespace {

/// The wheel zooms time, with Ctrl zooms the SMs, and with Shift scrolls them. Dragging pans, or moves the playhead.
class TimelineView : public FigureView {
public:
    explicit TimelineView(Session& session) : FigureView(session, figures::timeline) {
        for (const auto signal : {&View::selectionChanged, &View::zoomReset})
            connect(&session.view, signal, this, &TimelineView::revealSelection);
    }

    TimelineLayout layoutFor(const ViewState& view) const { return {*session_.runs.current(), size(), view.timeline}; }
    TimelineLayout timelineLayout() const { return layoutFor(session_.view.state()); }
    void look(const TimelineCamera& camera) {
        session_.view.change([&](ViewState& view) { view.timeline = camera; });
    }

    void revealSelection() {
        const ViewState& view = session_.view.state();
        if (!view.selection.sm || !session_.runs.current()) return;
        const TimelineCamera camera = timelineLayout().showing(*view.selection.sm);
        if (camera.firstRow != view.timeline.firstRow) look(camera);
    }

    void wheelEvent(QWheelEvent* event) override {
        if (!session_.runs.current()) return;
        const QPoint turn = event->angleDelta();
        if (event->modifiers() & Qt::ControlModifier)
            look(timelineLayout().zoomedInRows(zoomFactor(*event), event->position().y()));
        else if (event->modifiers() & Qt::ShiftModifier)
            look(timelineLayout().panned({0, turn.y() / 120.0 * std::max(timelineLayout().rowHeight(), 20.0)}));
        else if (std::abs(turn.x()) > std::abs(turn.y()))
            look(timelineLayout().panned({turn.x() / 2.0, 0}));
        else
            look(timelineLayout().zoomedInTime(zoomFactor(*event), event->position().x()));
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        FigureView::resizeEvent(event);
        revealSelection();
    }

    void mouseDoubleClickEvent(QMouseEvent*) override {
        look({0, 1, session_.view.state().timeline.firstRow, session_.view.state().timeline.rows});
    }

    void drag(QPointF from, QPointF to, const ViewState& before) override {
        const TimelineLayout then = layoutFor(before);
        if (std::abs(from.x() - then.xOf(before.playheadNs)) <= 5)
            scrub([&](ViewState& view) { view.playheadNs = then.timeAt(to.x()); });
        else
            look(then.panned(to - from));
    }
};

/// Pressing or dragging moves the playhead, and the wheel works as it does on the timeline above.
class ResidentView : public FigureView {
public:
    ResidentView(Session& session, TimelineView& timeline)
        : FigureView(session, figures::resident), timeline_(timeline) {
        setFixedHeight(TimelineLayout::chartHeight);
        setCursor(Qt::SizeHorCursor);
    }

protected:
    void mousePressEvent(QMouseEvent* event) override { follow(*event); }
    void mouseMoveEvent(QMouseEvent* event) override { follow(*event); }
    void wheelEvent(QWheelEvent* event) override { timeline_.wheelEvent(event); }

private:
    void follow(const QMouseEvent& event) {
        if (session_.runs.current() && event.buttons().testFlag(Qt::LeftButton))
            scrub([&](ViewState& view) { view.playheadNs = timeline_.timelineLayout().timeAt(event.position().x()); });
    }

    TimelineView& timeline_;
};

QScrollBar* makeScrollBar(Session& session, TimelineView* view) {
    auto* bar = new QScrollBar(Qt::Vertical);
    bar->setAccessibleName(qi18n("SMs"));
    bar->setRange(0, 0);
    QObject::connect(bar, &QScrollBar::valueChanged, view, [&session](int row) {
        session.view.change([&](ViewState& state) { state.timeline.firstRow = row; });
    });
    QObject::connect(view, &FigureView::invalidated, bar, [&session, view, bar] {
        const QSignalBlocker quiet(bar);
        if (!session.runs.current()) return bar->setRange(0, 0);
        const TimelineLayout layout = view->timelineLayout();
        bar->setRange(0, static_cast<int>(session.runs.current()->shown.sms.size()) - layout.rows());
        bar->setPageStep(layout.rows());
        bar->setValue(layout.firstRow());
    });
    return bar;
}

} // namespace

QToolButton* makeAllSmsButton(Session& session) {
    auto* button = new QToolButton;
    button->setText(translated("All SMs"));
    button->setToolTip(translated(
        "One row for each SM, which is paler the fewer blocks the SM holds. Ctrl and the wheel zoom in between."));
    button->setCheckable(true);
    QObject::connect(button, &QToolButton::clicked, &session.view, &View::showAllSms);
    QObject::connect(&session.view, &View::changed, button, [&session, button] {
        button->setChecked(session.runs.current() &&
                           session.view.state().timeline.rows >= session.runs.current()->trace.device.smCount);
    });
    return button;
}

TimelineCard::TimelineCard(Session& session) : Card(session, figures::timeline) {
    auto* timeline = new TimelineView(session);
    view_ = timeline;
    addTransport(*this, session);
    addControl(makeAllSmsButton(session));

    auto* grid = new QGridLayout;
    grid->setSpacing(0);
    grid->addWidget(timeline, 0, 0);
    grid->addWidget(makeScrollBar(session, timeline), 0, 1);
    grid->addWidget(new ResidentView(session, *timeline), 1, 0);
    body->addLayout(grid);
    setMinimumHeight(170);
}

} // namespace gg
