#pragma once

#include "core/run/debug_kernel.h"
#include "core/run/kernel.h"
#include "core/trace/trace.h"

#include <stop_token>

namespace gg {

/// The simulator that is most like a device, on which its launches are stepped through.
DeviceInfo steppingDevice(const DeviceInfo& device);

/// Compiles kernels, and remembers the latest. Any thread may call it.
class KernelCache {
public:
    /// Throws Refusal.
    std::shared_ptr<const Kernel> kernel(const LaunchSpec& spec, const Evaluated& values, const DeviceInfo& device);

    /// The same kernel, compiled so that its variables can be followed. Throws Refusal.
    std::shared_ptr<const DebugKernel> debugKernel(const LaunchSpec& spec, const Evaluated& values,
                                                   const DeviceInfo& device);

    struct Description {
        std::vector<std::string> kernels; ///< With a guess at the arguments of each template that has no instance
        std::string kernel;               ///< The spec's kernel if the source still has it, and otherwise the first one
        Signature signature;
    };
    /// Compiles the source. Throws Refusal.
    Description describe(LaunchSpec spec, const DeviceInfo& device);
    /// Remembers this PTX as what the spec's source compiles to.
    void adopt(const LaunchSpec& spec, const DeviceInfo& device, std::string ptx);
    /// The cubin of kernels/recorder.cu, which the simulator does not need.
    std::string recorderFor(const DeviceInfo& device);

    /// Compiles what the sliders of a launch that has run, or its Step page, could ask for next.
    void prepare(const Trace& trace, const std::stop_token& stop);

    /// Makes the next run compile again, for when a header has changed.
    void forget() {
        sources_.clear();
        kernels_.clear();
        debugKernels_.clear();
    }

private:
    Compiled compile(const LaunchSpec& spec, const Evaluated& values, const DeviceInfo& device,
                     bool keepsVariables = false);

    Memo<Compiled> sources_;
    Memo<std::shared_ptr<const Kernel>> kernels_;
    Memo<std::shared_ptr<const DebugKernel>> debugKernels_;
    Memo<std::string> recorders_;
};

} // namespace gg
