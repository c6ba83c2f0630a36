#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"
#include "core/analysis/program_timeline.h"

namespace gg {

struct PageColours {
    explicit PageColours(const Theme& theme)
        : onHost(mixed(theme.muted, theme.card, 0.78)), onDevice(mixed(theme.series[2], theme.card, 0.45)),
          moving(mixed(theme.note, theme.card, 0.15)) {}

    QColor onHost, onDevice, moving;
};

/// Where a buffer's pages are: time runs to the right, and its addresses downwards. Pages on both sides are striped.
QImage pageMap(const ProgramTimeline::PageRow& row, double fromNs, double toNs, QSize size, const Theme& theme);

QString pagesTip(const PageMove& move, const ProgramRecord& program);

} // namespace gg
