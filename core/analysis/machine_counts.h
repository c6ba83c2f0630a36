#pragma once

#include "core/analysis/counters.h"
#include "core/analysis/passes.h"

namespace gg {

/// A launch's counts on its machine code. They come from the counts on the PTX, and from what ptxas has made of that.
struct MachineCounts {
    /// The launch must have its detail and its machine code.
    explicit MachineCounts(const Launch& launch);

    /// The accesses as the machine code makes them, by the PTX's sites and in their order. Spills have no site.
    std::vector<Total> accesses;
    /// For each site, whether a machine instruction carries it out. It is false for a branch that is predicated away.
    std::vector<bool> isKept;
    Counters all;
    std::map<int, Counters> byLine;
    std::map<int, Counters> byInstruction; ///< Of the machine code, for those that touch memory or diverge
    std::vector<Passes> passes;            ///< For each machine instruction
    std::vector<Passes> ptxPasses;         ///< For each instruction of the listing
    std::vector<bool> isSpill;
    std::vector<int> madeOf; ///< For each machine instruction, the one in the listing that it stands for, or -1
    Counters spills;         ///< Their share of `all`
    /// The counters that could not be told exactly are not 0 here. The notes say why.
    Counters estimated;
    std::vector<std::string> notes;
};

/// Nothing unless the launch has its detail and its machine code.
std::optional<MachineCounts> machineCountsOf(const Launch& launch);

} // namespace gg
