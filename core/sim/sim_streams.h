#pragma once

#include "core/device/streams.h"

namespace gg {

/// Work runs as it is queued, which is one of the orders that streams allow. Its times are modelled.
std::unique_ptr<Streams> openSimulatedStreams(const DeviceInfo& preset, std::optional<double> timeoutSeconds);

} // namespace gg
