#pragma once

#include "core/trace/trace.h"

namespace gg {

/// The SMs of each GPC, for a launch with clusters or a toy that was given GPCs. A GPU does not tell its GPCs, so there
/// the groups are the SMs that clusters were seen to join. Each then lies within a GPC, and an SM that got no block is
/// in none.
std::vector<std::vector<int>> gpcsOf(const Launch& launch, const Trace& trace);

} // namespace gg
