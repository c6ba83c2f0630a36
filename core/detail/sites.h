#pragma once

#include "core/detail/detail.h"
#include "core/launch/texture.h"
#include "core/ptx/module.h"

#include <unordered_map>

namespace gg {

/// Where a kernel is observed. The probes and the simulator both follow this, so their events mean the same.
struct SiteMap {
    struct Marks {
        int line = 0;
        int instruction = -1; ///< In the listing
        int step = -1;        ///< The step that starts here
        int own = -1;         ///< The site that the instruction is
        int texels = -1;      ///< For a fetch from a texture, the site of what it reads, if that can be traced
    };
    std::vector<Site> sites;
    std::vector<ListedInstruction> listing;
    std::unordered_map<const ptx::Instruction*, Marks> marks; ///< For every instruction that the entry can reach
};

SiteMap findSites(const ptx::Module& module, const ptx::Function& entry);

/// The area that an instruction's state space stands for, if it names one.
std::optional<Area> areaNamedBy(const ptx::Instruction& instruction);

/// Whether it is a cp.async that moves a few bytes for each lane. That is two sites in a row: its load from global
/// memory, and its store to shared memory.
bool isPieceCopy(const ptx::Instruction& instruction);

/// The probes can work out which texels a fetch reads, except from cubemaps and mipmaps.
inline bool hasTracedTexels(const TextureLayout& layout) {
    return !layout.isCubemap && layout.levels == 0 && !layout.isSurface;
}

/// Null unless the instruction has one plain address.
const ptx::Operand* addressIn(const ptx::Instruction& instruction);

} // namespace gg
