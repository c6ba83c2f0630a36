#pragma once

#include "core/device/device.h"

namespace gg {

/// A simulated GPU with a preset's figures. What kernels print goes to standard output, as it does on a real one.
std::unique_ptr<Device> openSimulator(const DeviceInfo& preset);

} // namespace gg
