#pragma once

#include "core/device/device_info.h"

#include <cuda_runtime_api.h>

/// What the runtime API tells about a device. A GPU's driver answers for it, and tables answer for a preset.
namespace gg::runtime {

/// Throws Failure if there is no such attribute.
int attributeOf(const DeviceInfo& device, cudaDeviceAttr attribute);

cudaDeviceProp propertiesOf(const DeviceInfo& device);

} // namespace gg::runtime
