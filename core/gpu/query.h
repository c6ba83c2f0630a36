#pragma once

#include "core/device/device_info.h"

#include <optional>
#include <vector>

namespace gg {

/// This machine's GPUs, as "gpu:0" and so on. Throws a Refusal that says why there are none.
std::vector<DeviceInfo> queryGpus();

/// The driver and the runtime API number their attributes alike.
std::optional<std::int64_t> queryAttribute(const DeviceInfo& gpu, int attribute);

} // namespace gg
