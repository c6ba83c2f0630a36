#pragma once

#include "core/sim/pattern.h"

namespace gg::sim {

/// A warp's request to shared memory whose addresses are the same in every block, as those of a tile mostly are. It has
/// been checked once, and is then only counted.
struct KnownRequest {
    Mask lanes = 0;       ///< 0 until it is known
    bool repeats = false; ///< Whether each run of lanes has one address, and not eight in a row
    std::uint8_t wavefronts = 0, cost = 0, need = 0;
    Bits habit = 0;
    Total* total = nullptr;                             ///< The observer's
    std::array<char*, laneCount / Pattern::run> runs{}; ///< Null where the lanes are not active
};

} // namespace gg::sim
