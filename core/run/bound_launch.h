#pragma once

#include "core/run/kernel_cache.h"

namespace gg {

/// A launch with its kernel compiled and its arguments worked out.
struct BoundLaunch {
    /// Throws Refusal.
    BoundLaunch(KernelCache& kernels, LaunchSpec launch, DeviceInfo target);

    /// The same launch with the reference kernel that the expectation names, or nothing if it names none.
    std::optional<BoundLaunch> reference(KernelCache& kernels, const Expectation& expectation) const;

    LaunchSpec spec;
    DeviceInfo device;
    Evaluated values;
    std::shared_ptr<const Kernel> kernel;
    std::vector<BoundArgument> arguments;
    std::vector<std::string> notes; ///< On the source and the arguments

private:
    void compile(KernelCache& kernels);
};

} // namespace gg
