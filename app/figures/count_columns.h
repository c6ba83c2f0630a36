#pragma once

#include "app/figures/text.h"
#include "core/analysis/counters.h"

/// The counts that stand beside lines of code.
namespace gg {

struct CountColumn {
    const char* name = "";
    std::optional<FindingKind> adviceKind;
    std::int64_t (*valueOf)(const Counters&) = nullptr;
};

extern const std::array<CountColumn, 4> countColumns;

/// Shortens a number to fit a margin, as in "9,216", "98.3K" or "1.77M".
QString shortCount(std::int64_t count);

/// Each count on a line of its own, with that of the machine code if it is given and differs.
QString countersTip(const Counters& counters, const Counters* inMachine = nullptr);

/// All are 0 for a line or an instruction that the table lacks.
const Counters& countersIn(const std::map<int, Counters>& table, int key);

} // namespace gg
