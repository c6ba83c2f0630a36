#pragma once

#include "core/device/streams.h"
#include "core/sim/repeats.h"

#include <list>

namespace gg::sim {

/// A kernel that has been launched in one shape.
struct Decoded {
    std::string name; ///< The call's
    Program program;
    std::shared_ptr<const Outcome> latest;
};

/// A module's code, the variables that its kernels share, and those kernels as they have been decoded lately.
struct LoadedModule {
    ptx::Module ptx;
    Variables variables;
    std::list<Decoded> decoded; ///< The latest first

    /// With the call's arguments. Throws Refusal.
    Decoded& prepare(const KernelCall& call, const DeviceInfo& device, GlobalMemory& memory);
};

} // namespace gg::sim
