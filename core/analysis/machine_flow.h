#pragma once

#include "core/analysis/passes.h"
#include "core/machine/outline.h"

namespace gg {

/// How often each basic block of the machine code ran. It is worked out from the totals of the PTX: lanes that enter a
/// block leave it, and a block that holds an instruction of the PTX runs as often as that did.
struct MachineFlow {
    MachineFlow(const MachineOutline& outline, const Detail& detail, const Shape& shape);

    std::vector<Passes> ofPtx; ///< For each instruction of the listing
    std::vector<Passes> ofBlock;
    std::vector<std::int64_t> divergence; ///< For each block, how many more groups of lanes left it than came
    bool hasGuesses = false;              ///< Whether the totals left the way of some lanes open
    bool skipsSlowPaths = false;          ///< Whether a division or a root was taken to need no slow path
    bool mayJoinEarly = false;        ///< Whether many groups come to a BSYNC by several ways, and may meet before it
    std::vector<PtxLoop> partedLoops; ///< Unrolled ones in which lanes of a warp make different numbers of rounds
};

} // namespace gg
