#pragma once

#include "core/device/streams.h"

namespace gg {

/// The driver's own streams. Kernels are timed by their probes, and transfers by a pair of events.
std::unique_ptr<Streams> openGpuStreams(const DeviceInfo& gpu, const std::string& recorder,
                                        std::optional<double> timeoutSeconds, bool mayFollowPages);

} // namespace gg
