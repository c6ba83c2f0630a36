#pragma once

#include "app/figures/steps/step_view.h"
#include "core/replay/history.h"

#include <QRectF>

namespace gg {

/// Where the rows and columns in sight lie.
struct HistoryLayout {
    static constexpr double labelWidth = 112, headHeight = 18, legendHeight = 18, leastPitch = 38;

    HistoryLayout(const steps::History& history, const StepView& view, steps::Time time, QSizeF size);

    /// `column` counts from the row's first.
    QRectF boxOf(std::int64_t row, std::int64_t column) const {
        return {area.topLeft() + QPointF(static_cast<double>(column - firstColumn) * pitch.x(),
                                         static_cast<double>(row - firstRow) * pitch.y()),
                cell};
    }

    bool shows(std::int64_t column) const { return column >= firstColumn && column < firstColumn + columns; }

    QRectF area;
    std::int64_t now = -1; ///< The latest row that has begun
    bool isPast = false;   ///< Whether the block has gone on beyond the last row that is kept
    std::int64_t home = 0; ///< The first row, unless the user has scrolled
    steps::Index firstRow = 0, rows = 0;
    std::int64_t widest = 1, firstColumn = 0, columns = 1;
    QPointF pitch;
    QSizeF cell;
};

} // namespace gg
