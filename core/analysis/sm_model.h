#pragma once

#include "core/analysis/memory_traffic.h"
#include "core/analysis/warp_path.h"

namespace gg {

/// When one warp does one step, in cycles. It is ready from the end of the step before.
struct StepTimes {
    float issue = 0;   ///< Its scheduler picks it
    float issued = 0;  ///< Its instructions have been issued, and it stalls
    float stalled = 0; ///< Their results are there, and at a barrier it starts to wait
    float end = 0;
    bool awaitsMemory = false;
};

using WarpTimes = std::vector<StepTimes>;

/// Models an SM that holds `blocks` blocks, which start together and all do as the given one. Each of four schedulers
/// issues one instruction a cycle from its oldest ready warp. Returns the times by block and then by warp.
std::vector<WarpTimes> modelSm(const Launch& launch, const BlockDetail& block,
                               const std::vector<std::vector<WarpStep>>& paths, int blocks,
                               const MemoryTraffic& traffic);

} // namespace gg
