#pragma once

#include "app/figures/scene.h"

#include <qcustomplot.h>

namespace gg {

/// The curve under the timeline: how many blocks the GPU holds over time. It carries the time axis for both.
class ResidentChart : public QCustomPlot {
public:
    static constexpr int chartHeight = 70;

    ResidentChart();

    /// Sets the data and colours; the caller then replots or exports.
    void present(const Scene& scene);
    /// Replots once in the coming frame, however often this is called before it.
    void replotBeforePainting();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool isStale_ = false;
    QCPGraph* resident_;
    QCPItemStraightLine *capacity_, *playhead_;
    QCPItemText* caption_;
};

} // namespace gg
