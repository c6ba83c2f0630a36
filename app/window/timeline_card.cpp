#include "app/window/timeline_card.h"

#include "app/figures/timeline_layout.h"
#include "app/render/resident_chart.h"
#include "app/window/style.h"
#include "core/base/text.h"

#include <QComboBox>
#include <QScrollBar>
#include <QToolButton>

namespace gg {
namespace {

/// The wheel zooms time, with Ctrl zooms the SMs, and with Shift scrolls them. Dragging pans, or moves the playhead.
class TimelineView : public FigureView {
public:
    TimelineView(Session& session, Playback& playback) : FigureView(session, figures::timeline), playback_(playback) {
        connect(&session, &Session::selectionChanged, this, &TimelineView::revealSelection);
    }

    TimelineLayout geometryFor(const ViewState& view) const {
        return {session_.run()->schedule, size(), view.timeline};
    }
    TimelineLayout geometry() const { return geometryFor(session_.view()); }
    void look(const TimelineCamera& camera) {
        session_.changeView([&](ViewState& view) { view.timeline = camera; });
    }

    void revealSelection() {
        if (const auto sm = session_.view().selection.sm; sm && session_.run()) look(geometry().showing(*sm));
    }

    void wheelEvent(QWheelEvent* event) override {
        if (!session_.run()) return;
        const QPoint turn = event->angleDelta();
        if (event->modifiers() & Qt::ControlModifier)
            look(geometry().zoomedInRows(zoomFactor(*event), event->position().y()));
        else if (event->modifiers() & Qt::ShiftModifier)
            look(geometry().panned({0, turn.y() / 120.0 * std::max(geometry().rowHeight(), 20.0)}));
        else if (std::abs(turn.x()) > std::abs(turn.y()))
            look(geometry().panned({turn.x() / 2.0, 0}));
        else
            look(geometry().zoomedInTime(zoomFactor(*event), event->position().x()));
    }

protected:
    void showEvent(QShowEvent*) override { emit invalidated(); }

    void resizeEvent(QResizeEvent* event) override {
        FigureView::resizeEvent(event);
        revealSelection();
    }

    void mouseDoubleClickEvent(QMouseEvent*) override {
        look({0, 1, session_.view().timeline.firstRow, session_.view().timeline.rows});
    }

    void drag(QPointF from, QPointF to, const ViewState& before) override {
        const TimelineLayout then = geometryFor(before);
        if (std::abs(from.x() - then.xOf(before.playheadNs)) <= 5)
            playback_.seek(then.timeAt(to.x()));
        else
            look(then.panned(to - from));
    }

private:
    Playback& playback_;
};

ResidentChart* makeChart(Session& session, Playback& playback, TimelineView* view) {
    auto* chart = new ResidentChart;
    chart->setObjectName("residentChart");
    chart->setAccessibleName(translated("Resident blocks over time"));
    chart->setFixedHeight(ResidentChart::chartHeight);
    chart->setCursor(Qt::SizeHorCursor);
    chart->hide();
    const auto scrub = [&session, &playback, view, chart](QMouseEvent* event) {
        const double timeNs = view->geometry().timeAt(event->position().x());
        if (event->buttons() & Qt::LeftButton) playback.seek(timeNs);
        const auto running = session.run()->schedule.countsAt(timeNs).running;
        chart->setToolTip(
            plainTip(qi18n("{} at {}", counted(running, "resident block"), timeText(std::max(timeNs, 0.0)))));
    };
    QObject::connect(chart, &QCustomPlot::mousePress, chart, scrub);
    QObject::connect(chart, &QCustomPlot::mouseMove, chart, scrub);
    QObject::connect(chart, &QCustomPlot::mouseWheel, view, &TimelineView::wheelEvent);
    QObject::connect(view, &FigureView::invalidated, chart, [&session, view, chart] {
        if (!session.run() || !view->isVisible()) return;
        chart->show();
        chart->present({*session.run(), session.view(), session.theme(), view->size(), {}});
        chart->replotBeforePainting();
    });
    return chart;
}

QScrollBar* makeScrollBar(Session& session, TimelineView* view) {
    auto* bar = new QScrollBar(Qt::Vertical);
    bar->setAccessibleName(qi18n("SMs"));
    bar->setRange(0, 0);
    QObject::connect(bar, &QScrollBar::valueChanged, view, [&session](int row) {
        session.changeView([&](ViewState& state) { state.timeline.firstRow = row; });
    });
    QObject::connect(view, &FigureView::invalidated, bar, [&session, view, bar] {
        if (!session.run()) return;
        const QSignalBlocker quiet(bar);
        const TimelineLayout layout = view->geometry();
        bar->setRange(0, static_cast<int>(session.run()->schedule.sms().size()) - layout.rows());
        bar->setPageStep(layout.rows());
        bar->setValue(layout.firstRow());
    });
    return bar;
}

QComboBox* makeSpeedBox(Playback& playback) {
    auto* box = new QComboBox;
    box->setAccessibleName(translated("Playing speed"));
    box->setToolTip(qi18n("At 1×, the launch plays in {} seconds", Playback::secondsPerLaunch));
    for (const double speed : Playback::speeds)
        box->addItem(speed < 1 ? QString("1/%1×").arg(1 / speed) : QString("%1×").arg(speed));
    box->setCurrentIndex(playback.speedIndex());
    QObject::connect(box, &QComboBox::activated, &playback, &Playback::setSpeedIndex);
    QObject::connect(&playback, &Playback::speedChanged, box, &QComboBox::setCurrentIndex);
    return box;
}

} // namespace

QToolButton* makeAllSmsButton(Session& session) {
    auto* button = new QToolButton;
    button->setObjectName("allSms");
    button->setText(translated("All SMs"));
    button->setToolTip(
        translated("One row for each SM, as strong as the SM is full. Ctrl and the wheel zoom in between."));
    button->setCheckable(true);
    QObject::connect(button, &QToolButton::clicked, &session, [&session](bool all) {
        session.changeView([&](ViewState& state) { state.timeline.rows = all ? std::numeric_limits<int>::max() : 0; });
        emit session.selectionChanged(); // So that the timeline scrolls to it
    });
    QObject::connect(&session, &Session::viewChanged, button, [&session, button] {
        button->setChecked(session.run() && session.view().timeline.rows >= session.run()->trace.device.smCount);
    });
    return button;
}

void addTransport(Card& card, Playback& playback) {
    for (auto* action : playback.transport()) {
        auto* button = new QToolButton;
        button->setObjectName(action->objectName() + "Button");
        button->setDefaultAction(action);
        card.addControl(button);
    }
    card.addControl(makeSpeedBox(playback));
}

Card* makeTimelineCard(Session& session, Playback& playback) {
    auto* view = new TimelineView(session, playback);
    auto* card = new Card(session, figures::timeline);
    addTransport(*card, playback);
    card->addControl(makeAllSmsButton(session));

    auto* grid = new QGridLayout;
    grid->setSpacing(0);
    grid->addWidget(view, 0, 0);
    grid->addWidget(makeScrollBar(session, view), 0, 1);
    grid->addWidget(makeChart(session, playback, view), 1, 0);
    card->body->addLayout(grid);
    card->setMinimumHeight(170);
    return card;
}

} // namespace gg
