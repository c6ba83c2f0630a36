#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"
#include "core/run/sweep.h"

class QCustomPlot;

namespace gg {

/// One fact against the values of a sweep. A time comes with its spread. `width` is the room that the plot will get.
void sweepChart(QCustomPlot& plot, const Sweep& sweep, std::string_view fact, const Theme& theme, double width,
                std::optional<std::size_t> marked = {});

QString sweepTitle(const Sweep& sweep, std::string_view fact);
/// What goes beside that.
QString sweepNote(const Sweep& sweep, std::string_view fact);

/// Each counter that is not 0 throughout, the one that changes most first.
Facts countersOf(const Sweep& sweep);

} // namespace gg
