#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <vector>

namespace gg {

/// What the microbenchmarks found on a real GPU.
struct Measurements {
    struct Level {
        double latencyNs = 0;
        double gbPerSecond = 0; ///< Of all SMs together
        GG_FIELDS(latencyNs, gbPerSecond)
    };
    /// The latency of a load from a working set of so many bytes.
    struct Stair {
        std::int64_t bytes = 0;
        double latencyNs = 0;
        GG_FIELDS(bytes, latencyNs)
    };
    Level shared, l1, l2, global, pcie;
    std::vector<Stair> staircase;
    double gigaflops = 0; ///< Single precision
    GG_FIELDS(shared, l1, l2, global, pcie, staircase, gigaflops)
};

} // namespace gg
