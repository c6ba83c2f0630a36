#pragma once

#include "core/detail/detail.h"
#include "core/ptx/module.h"

#include <unordered_map>

namespace gg {

/// Where a kernel is observed. The probes and the simulator both follow this, so their events mean the same.
struct SiteMap {
    struct Marks {
        int line = 0;
        int step = -1; ///< The step that starts here
        int own = -1;  ///< The site that the instruction is
    };
    std::vector<Site> sites;
    std::vector<ListedInstruction> listing;
    std::unordered_map<const ptx::Instruction*, Marks> marks; ///< For every instruction that the entry can reach
};

SiteMap findSites(const ptx::Module& module, const ptx::Function& entry);

/// The area that an instruction's state space stands for, if it names one.
std::optional<Area> areaNamedBy(const ptx::Instruction& instruction);

/// Null unless the instruction has one plain address.
const ptx::Operand* addressIn(const ptx::Instruction& instruction);

} // namespace gg
