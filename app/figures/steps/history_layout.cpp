#include "app/figures/steps/history_layout.h"

#include <cmath>

namespace gg {

HistoryLayout::HistoryLayout(const steps::History& history, const StepView& view, steps::Time time, QSizeF size)
    : area(labelWidth, headHeight, size.width() - labelWidth, size.height() - headHeight - legendHeight) {
    const auto count = static_cast<steps::Index>(history.rows.size());
    now = std::ranges::partition_point(history.rows,
                                       [&](const steps::History::Row& row) { return row.firstStep < time; }) -
          history.rows.begin() - 1;
    isPast = history.isCut && time > history.rows.back().lastStep + 1;
    rows =
        std::clamp<steps::Index>(static_cast<steps::Index>(std::max(0.0, area.height() / leastPitch + 0.4)), 1, count);
    // It turns pages, so that the rows stay in place from one step to the next.
    const std::int64_t page = std::max<std::int64_t>(1, rows - 2);
    home = std::clamp<std::int64_t>(std::max<std::int64_t>(now - 2, 0) / page * page, 0, count - rows);
    firstRow = std::clamp<std::int64_t>(home + view.cameras.historyScroll, 0, count - rows);

    for (steps::Index row = firstRow; row < firstRow + rows; ++row)
        widest = std::max<std::int64_t>(widest, history.rows[row].columns);
    const ArrayCamera& camera = view.cameras.history;
    columns = camera.span == 0 ? widest : std::clamp<std::int64_t>(camera.span, 1, widest);
    firstColumn = std::clamp<std::int64_t>(camera.centre - columns / 2, 0, widest - columns);
    pitch = {std::min(area.width() / static_cast<double>(columns), 88.0), 0};
    if (pitch.x() >= 8) pitch.rx() = std::floor(pitch.x());
    cell = {pitch.x() >= 30 ? std::round(pitch.x() * 0.8) : pitch.x() - (pitch.x() >= 5 ? 1 : 0),
            std::round(std::clamp(std::min(area.height() / rows * 0.44, pitch.x() * 1.2), 14.0, 48.0))};
    pitch.ry() = std::floor(std::min((area.height() - cell.height() - 6) / std::max<steps::Index>(rows - 1, 1), 124.0));
}

} // namespace gg
