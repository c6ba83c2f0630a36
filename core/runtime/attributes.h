#pragma once

#include "core/device/device_info.h"

#include <cuda_runtime_api.h>

#include <map>
#include <optional>

/// What the runtime API tells about a device. A GPU's driver answers for it, and tables answer for a preset.
namespace gg::runtime {

/// Empty if there is no such attribute.
std::optional<int> attributeOf(const DeviceInfo& device, cudaDeviceAttr attribute);

cudaDeviceProp propertiesOf(const DeviceInfo& device);

/// The limits that the device has, as they are until a program sets them.
std::map<cudaLimit, std::size_t> usualLimitsOf(const DeviceInfo& device);

} // namespace gg::runtime
