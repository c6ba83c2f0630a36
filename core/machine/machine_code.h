#pragma once

#include "core/base/fields.h"

#include <string>
#include <vector>

namespace gg {

/// One instruction of SASS, the code that ptxas makes of PTX and that a GPU runs.
struct MachineInstruction {
    std::string text;
    int address = 0;
    int instruction = -1;     ///< The one in the PTX listing that it was made of, or -1 in ptxas's own routines
    std::vector<int> targets; ///< The machine instructions that it names
    GG_FIELDS(text, address, instruction, targets)
    bool operator==(const MachineInstruction&) const = default;
};

/// Instructions of the PTX listing, of which the last jumps back to the first.
struct PtxLoop {
    int first = 0, last = 0;
    GG_FIELDS(first, last)

    bool holds(int instruction) const { return instruction >= first && instruction <= last; }
    bool operator==(const PtxLoop&) const = default;
};

/// A kernel's SASS, with what ties it to the PTX. Gridglass reads it and never runs it.
struct MachineCode {
    std::vector<MachineInstruction> instructions; ///< The kernel starts at the first.
    std::vector<PtxLoop> loops;                   ///< The innermost ones, which ptxas may have unrolled
    GG_FIELDS(instructions, loops)
    bool operator==(const MachineCode&) const = default;
};

} // namespace gg
