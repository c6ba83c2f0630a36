#pragma once

#include "core/device/device_info.h"

#include <optional>

namespace gg {

/// Throws NoGpu in place of returning 0, and a Refusal if the driver does not work.
int countGpus();

/// Describes "gpu:0" and so on. Throws a Refusal if the GPU does not answer, or may not be used.
DeviceInfo queryGpu(int ordinal);

/// Takes an attribute of the driver API or of the runtime API, which number them alike.
std::optional<std::int64_t> queryAttribute(const DeviceInfo& gpu, int attribute);

} // namespace gg
