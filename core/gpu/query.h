#pragma once

#include "core/device/device_info.h"

#include <vector>

namespace gg {

/// This machine's GPUs, as "gpu:0" and so on. Throws a Refusal that says why there are none.
std::vector<DeviceInfo> queryGpus();

} // namespace gg
