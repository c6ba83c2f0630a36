#pragma once

#include "core/device/device.h"
#include "core/steps/request.h"

namespace gg {

/// What a simulated GPU can do and a real one cannot.
class SteppingDevice : public Device {
public:
    virtual steps::Answer step(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                               const steps::Request& request, const RecordOptions& options,
                               const RecordHooks& hooks) = 0;
};

/// A simulated GPU with a preset's figures. What kernels print goes to standard output, as it does on a real one.
std::unique_ptr<Device> openSimulator(const DeviceInfo& preset);

} // namespace gg
