#pragma once

#include "app/figures/chart.h"
#include "app/window/sweeper.h"

namespace gg {

/// The chart of one fact. A click, or an arrow key, opens a point's run.
class SweepChartView : public QCustomPlot {
public:
    SweepChartView(Session& session, Sweeper& sweeper, std::function<std::string()> fact);

    void refresh();

protected:
    void showEvent(QShowEvent*) override { refresh(); }
    void resizeEvent(QResizeEvent* event) override { QCustomPlot::resizeEvent(event), refresh(); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<std::size_t> pointNear(double x) const;
    QString describe(std::size_t index) const;

    Session& session_;
    Sweeper& sweeper_;
    std::function<std::string()> fact_;
};

} // namespace gg
