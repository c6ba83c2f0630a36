#pragma once

namespace gg::sim {

/// What instructions ask of an SM beside its schedulers.
struct Work {
    /// Cycles of one scheduler's own units: for integers and logic, for reals, and for special functions and tensors.
    float logic = 0, reals = 0, special = 0;
    float shuffles = 0;                    ///< They go through the pipe of shared memory.
    float localLoads = 0, localStores = 0; ///< Lines of local memory

    void operator+=(const Work& other) {
        *this = {logic + other.logic,       reals + other.reals,           special + other.special,
                 shuffles + other.shuffles, localLoads + other.localLoads, localStores + other.localStores};
    }
    bool operator==(const Work&) const = default;
};

/// The unit for integers and logic takes 16 lanes a cycle.
constexpr Work logicWork{.logic = 2};

} // namespace gg::sim
