#pragma once

#include "core/device/device_info.h"
#include "core/launch/shape.h"

#include <optional>
#include <vector>

namespace gg {

/// How many blocks one of an SM's resources has room for.
struct Limit {
    std::string_view id; ///< As in the JSON's "limiters"
    std::string_view label;
    std::optional<int> blocks; ///< Empty when the kernel does not use the resource
};

struct Occupancy {
    int blocksPerSm = 0;
    int warpsPerSm = 0;
    std::int64_t blocksPerGpu = 0;
    std::int64_t registersPerBlock = 0; ///< As allocated, so rounded up
    std::int64_t sharedPerBlock = 0;    ///< As allocated, with the driver's reserve
    std::vector<Limit> limits;

    /// The limits that set blocksPerSm.
    std::vector<Limit> limiters() const;
};

/// With the default split between L1 and shared memory, and the opt-in to large shared memory.
Occupancy occupancyOf(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape);

/// The register counts per thread that give the same occupancy as `registers`, whatever the block's size.
struct RegisterRange {
    int least = 0, most = 0;
};
RegisterRange equivalentRegisters(const DeviceInfo& device, int registers);

} // namespace gg
