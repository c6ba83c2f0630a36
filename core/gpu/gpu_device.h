#pragma once

#include "core/device/device.h"

namespace gg {

/// Opens a GPU that queryGpu has described. `recorder` is the cubin of kernels/recorder.cu for that GPU.
std::unique_ptr<Device> openGpu(const DeviceInfo& info, const std::string& recorder);

} // namespace gg
