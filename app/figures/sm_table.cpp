#include "app/figures/sm_table.h"

namespace gg {

SmTable::SmTable(const Run& run, const std::vector<int>& sms, int mostColumns) : cells(sms.size(), {-1, -1}) {
    int next = 0;
    const auto place = [&](QPoint& cell) {
        cell = {next % mostColumns, next / mostColumns};
        ++next;
        columns = std::max(columns, cell.x() + 1);
        rows = cell.y() + 1;
        return QRect(cell, cell);
    };
    for (const std::vector<int>& gpc : run.shown.gpcs) {
        std::vector<QPoint*> members;
        for (const int sm : gpc)
            if (const auto found = std::ranges::lower_bound(sms, sm); found != sms.end() && *found == sm)
                members.push_back(&cells[found - sms.begin()]);
        // A GPC takes a part of one row, or whole rows, so that a rectangle holds just it.
        if (next % mostColumns + std::ssize(members) > mostColumns) next = roundUp(next, mostColumns);
        QRect taken;
        for (QPoint* cell : members) taken |= place(*cell);
        if (taken.height() > 1) next = roundUp(next, mostColumns);
        if (!members.empty()) gpcs.push_back(taken);
    }
    for (QPoint& cell : cells)
        if (cell.x() < 0) place(cell);
}

QString gpcText(const Run& run) {
    if (run.shown.gpcs.empty()) return {};
    return run.trace.origin == Origin::Measured ? qi18n("Shaded: SMs that shared clusters, and so are in one GPC")
                                                : qi18n("Shaded: the SMs of a GPC, which a cluster stays within");
}

} // namespace gg
