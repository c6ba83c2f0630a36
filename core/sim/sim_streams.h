#pragma once

#include "core/device/streams.h"

namespace gg {

/// What becomes of a program's launches that take long.
struct SimulationLimits {
    std::optional<double> timeoutSeconds;
    /// If not 0, a launch that would take more than some seconds is estimated from so many of its blocks.
    std::int64_t sampleBlocks = 0;
    /// It is told of a launch that takes a while, and given no blocks when that has ended.
    std::function<void(const Progress&)> progress;
};

/// Work runs as it is queued, which is one of the orders that streams allow. Its times are modelled.
std::unique_ptr<Streams> openSimulatedStreams(const DeviceInfo& preset, SimulationLimits limits);

} // namespace gg
