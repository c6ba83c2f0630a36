#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"
#include "core/run/sweep.h"

namespace gg {

/// One fact against the values of a sweep. A time comes with its spread.
struct SweepChart {
    /// `marked` is the point that gets a ring.
    SweepChart(const Sweep& sweep, std::string_view fact, const Theme& theme, QSizeF size,
               std::optional<std::size_t> marked = {});

    /// The point of the sweep that lies nearest to a column of pixels, if any lies near it.
    std::optional<std::size_t> pointNear(double x) const;

    DrawList list;

private:
    std::vector<double> columns_; ///< Where each of the sweep's points lies
};

QString sweepTitle(const Sweep& sweep, std::string_view fact);
/// Says whether the fact is measured, counted or modelled. It stands beside the title.
QString sweepNote(const Sweep& sweep, std::string_view fact);

/// The counters that are above 0 in at least one run. The one that changes most comes first.
Facts countersOf(const Sweep& sweep);

} // namespace gg
