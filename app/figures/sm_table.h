#pragma once

#include "app/figures/scene.h"

namespace gg {

/// Where SMs stand in a table of at most so many columns. In a launch with clusters, those of one GPC stand together.
struct SmTable {
    SmTable() = default;
    SmTable(const Run& run, const std::vector<int>& sms, int mostColumns);

    int columns = 1, rows = 1;
    std::vector<QPoint> cells; ///< In the order of the SMs
    std::vector<QRect> gpcs;   ///< The cells of each
};

inline QColor gpcShade(const Theme& theme) { return mixed(theme.card, theme.muted, 0.24); }

/// Says what the groups of SMs are. It is empty if none are shown.
QString gpcText(const Run& run);

} // namespace gg
