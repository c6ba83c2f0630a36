#include "app/window/sweep_view.h"

#include "app/figures/sweep_chart.h"
#include "app/window/style.h"

namespace gg {

SweepChartView::SweepChartView(Session& session, Sweeper& sweeper, std::function<std::string()> fact)
    : session_(session), sweeper_(sweeper), fact_(std::move(fact)) {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&sweeper, &Sweeper::pointsChanged, this, &SweepChartView::refresh);
    for (const auto signal : {&Session::runChanged, &Session::themeChanged})
        connect(&session, signal, this, &SweepChartView::refresh);
}

void SweepChartView::refresh() {
    if (!isVisible()) return;
    setProperty("sheet", "sweep-" + qt(fact_()));
    if (const auto sweep = sweeper_.sweep())
        sweepChart(*this, *sweep, fact_(), session_.theme(), width(), sweeper_.openPoint());
    else
        Chart(*this, session_.theme(), "", "").notice(qi18n("Nothing has been swept yet."));
    replot(rpQueuedReplot);
}

void SweepChartView::mouseMoveEvent(QMouseEvent* event) {
    const auto index = pointNear(event->position().x());
    setCursor(index ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setToolTip(index ? plainTip(describe(*index)) : "");
}

void SweepChartView::mousePressEvent(QMouseEvent* event) {
    if (const auto index = pointNear(event->position().x()); index && event->button() == Qt::LeftButton)
        sweeper_.open(*index);
}

void SweepChartView::keyPressEvent(QKeyEvent* event) {
    const int step = event->key() == Qt::Key_Right ? 1 : event->key() == Qt::Key_Left ? -1 : 0;
    if (step == 0 || !sweeper_.sweep()) return QCustomPlot::keyPressEvent(event);
    const auto& points = sweeper_.sweep()->points;
    for (auto index = sweeper_.openPoint() ? *sweeper_.openPoint() + step : 0; index < points.size(); index += step) {
        if (!points[index].problem.empty()) continue;
        setAccessibleDescription(describe(index));
        return sweeper_.open(index);
    }
}

std::optional<std::size_t> SweepChartView::pointNear(double x) const {
    std::optional<std::size_t> nearest;
    double least = 24;
    for (std::size_t k = 0; sweeper_.sweep() && k < sweeper_.sweep()->points.size(); ++k)
        if (const double distance = std::abs(xAxis->coordToPixel(realOf(sweeper_.sweep()->points[k].value)) - x);
            distance < least)
            least = distance, nearest = k;
    return nearest;
}

QString SweepChartView::describe(std::size_t index) const {
    const Sweep::Point& point = sweeper_.sweep()->points[index];
    const Fact* fact = findFact(point.facts, fact_());
    return qt(sweeper_.sweep()->name + " = " + numberText(point.value) + '\n' +
              (fact ? i18n("{}: {}\nClick to open this run.", fact->label, fact->text()) : point.problem));
}

} // namespace gg
