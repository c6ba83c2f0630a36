#pragma once

#include "core/trace/trace.h"

namespace gg {

/// The times in which a stream does nothing between the end of one kernel and the start of the next.
struct LaunchGaps {
    explicit LaunchGaps(const Trace& program);

    enum class Kind { OneByOne, InGraph, BeforeGraph };
    struct Gap {
        std::int64_t startNs = 0, endNs = 0;
        std::size_t operation = 0; ///< The kernel that follows it
        Kind kind = Kind::OneByOne;
    };
    struct Summary {
        std::int64_t count = 0, medianNs = 0;
    };

    std::vector<Gap> all;
    Summary oneByOne, inGraphs;
    /// Whether they deserve a look: the program has graphs, or many kernels that are not much longer than their gaps.
    bool matter = false;

    /// What the gaps within graphs would add if they were as long as this program's others. Empty if it lacks either.
    std::optional<std::int64_t> savedNs() const;
};

} // namespace gg
