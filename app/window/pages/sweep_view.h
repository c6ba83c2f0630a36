#pragma once

#include "app/figures/sweep_chart.h"
#include "app/window/model/session.h"
#include "app/window/widgets/pointed_view.h"

namespace gg {

/// The chart of one fact of the sweep. A click, or the left or right arrow key, opens a point's run.
class SweepChartView : public PointedView {
public:
    SweepChartView(Session& session, const QString& title, std::function<std::string()> fact);

    QString sheet() const override { return "sweep-" + qt(fact_()); }
    TextPlace textAt(QPointF point) override;

protected:
    QString tipAt(QPointF point) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<SweepChart> chartNow() const;
    std::optional<std::size_t> pointNear(QPointF point) const;
    QString describe(std::size_t index) const;

    Session& session_;
    Sweeper& sweeper_;
    std::function<std::string()> fact_;
};

} // namespace gg
