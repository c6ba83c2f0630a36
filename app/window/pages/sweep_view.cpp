#include "app/window/pages/sweep_view.h"

#include "app/figures/focus.h"
#include "app/render/paint.h"

#include <QKeyEvent>
#include <QPainter>

namespace gg {

SweepChartView::SweepChartView(Session& session, const QString& title, std::function<std::string()> fact)
    : PointedView("sweep", title), session_(session), sweeper_(session.sweeper), fact_(std::move(fact)) {
    setMouseTracking(true);
    connect(&sweeper_, &Sweeper::pointsChanged, this, qOverload<>(&QWidget::update));
    connect(&session.runs, &Runs::changed, this, qOverload<>(&QWidget::update));
    connect(&session.view, &View::themeChanged, this, qOverload<>(&QWidget::update));
}

/// A chart of a few points is so quick to make that none is kept.
std::optional<SweepChart> SweepChartView::chartNow() const {
    if (!sweeper_.sweep()) return std::nullopt;
    return SweepChart(*sweeper_.sweep(), fact_(), session_.view.theme(), size(), sweeper_.openPoint());
}

std::optional<std::size_t> SweepChartView::pointNear(QPointF point) const {
    const auto chart = chartNow();
    return chart ? chart->pointNear(point.x()) : std::nullopt;
}

TextPlace SweepChartView::textAt(QPointF point) {
    const auto chart = chartNow();
    return chart ? chart->list.textAt(point) : TextPlace();
}

QString SweepChartView::tipAt(QPointF point) {
    const auto index = pointNear(point);
    return index ? describe(*index) : "";
}

void SweepChartView::paintEvent(QPaintEvent*) {
    const Theme& theme = session_.view.theme();
    const auto chart = chartNow();
    QPainter painter(this);
    paint(painter, chart ? chart->list : noticeFigure(theme, size(), qi18n("Nothing has been swept yet.")));
    paintKeyboardPointer(painter, theme);
}

void SweepChartView::mouseMoveEvent(QMouseEvent* event) {
    setCursor(pointNear(event->position()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void SweepChartView::mousePressEvent(QMouseEvent* event) {
    if (const auto index = pointNear(event->position()); index && event->button() == Qt::LeftButton)
        sweeper_.open(*index);
}

void SweepChartView::keyPressEvent(QKeyEvent* event) {
    const bool isSideways = event->key() == Qt::Key_Right || event->key() == Qt::Key_Left;
    if (!isSideways || !sweeper_.sweep()) return PointedView::keyPressEvent(event);
    const int step = event->key() == Qt::Key_Right ? 1 : -1;
    const auto& points = sweeper_.sweep()->points;
    for (auto index = sweeper_.openPoint() ? *sweeper_.openPoint() + step : 0; index < points.size(); index += step) {
        if (!points[index].problem.empty()) continue;
        setAccessibleDescription(describe(index));
        return sweeper_.open(index);
    }
}

QString SweepChartView::describe(std::size_t index) const {
    const Sweep::Point& point = sweeper_.sweep()->points[index];
    const Fact* fact = findFact(point.facts, fact_());
    return qt(sweeper_.sweep()->name + " = " + numberText(point.value) + '\n' +
              (fact ? i18n("{}: {}\nClick to open this run.", fact->label, fact->text()) : point.problem));
}

} // namespace gg
