#pragma once

#include "core/analysis/machine_counts.h"
#include "core/analysis/memory_traffic.h"

namespace gg {

struct Assessment {
    /// The launch's faults and hazards, and then advice on what makes it slower than it need be. docs/findings.md gives
    /// the thresholds.
    std::vector<Finding> findings;
    /// The rest is empty without the launch's detail.
    std::string bound; ///< A sentence on what sets its time
    std::optional<MachineCounts> machine;
    std::optional<MemoryTraffic> traffic;
};

Assessment assess(const Launch& launch, const DeviceInfo& device, const Schedule& schedule);

std::vector<Finding> adviceOnCopies(const Trace& program);

} // namespace gg
