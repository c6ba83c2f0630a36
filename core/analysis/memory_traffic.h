#pragma once

#include "core/analysis/schedule.h"

namespace gg {

/// The bytes that a launch moves between the levels of memory.
struct MemoryTraffic {
    /// The launch must have its detail.
    MemoryTraffic(const Launch& launch, const DeviceInfo& device, const Schedule& schedule);

    /// Counted on the PTX, but for the spills. Global and local memory move whole sectors.
    std::int64_t registers = 0, shared = 0, local = 0, constant = 0, global = 0;
    /// Modelled, as are the hit rates.
    std::int64_t texture = 0, l2 = 0, dram = 0;
    double l1HitRate = 0; ///< Of the sectors that global loads ask for
    double l2HitRate = 1;
};

} // namespace gg
