#pragma once

#include "core/analysis/access_shapes.h"
#include "core/analysis/machine_counts.h"
#include "core/analysis/memory_traffic.h"

namespace gg {

/// What a launch asks of each part of the GPU.
struct Load {
    double instructions = 0; ///< Of warps
    double wavefronts = 0;   ///< In the pipe that shared memory and L1 share
    double l2Bytes = 0, l2Writes = 0, dramBytes = 0;
    double tensorCycles = 0;
};

/// A coarse model of a whole launch's time: that of its busiest part, and the rest in which it waits.
class Workload {
public:
    /// The launch must have its detail.
    Workload(const Launch& launch, const DeviceInfo& device, const Schedule& schedule);

    /// The share of the time that would go if the launch asked for so much less.
    double savingOf(const Load& less) const;
    /// A sentence on what sets the time.
    std::string boundText() const;

    const std::map<Accesses, AccessShape> shapes;
    const MemoryTraffic traffic;
    const std::optional<MachineCounts> machine;

private:
    /// The line whose atomics on one element explain the launch's time, if there is one.
    std::optional<int> lineOfQueuedAtomics() const;
    /// For the schedulers, the pipe, L2, global memory and the tensor cores.
    std::array<double, 5> busyNs(const Load& load) const;

    const Launch& launch_;
    const DeviceInfo& device_;
    const Schedule& schedule_;
    Load load_;
};

} // namespace gg
