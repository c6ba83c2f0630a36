#pragma once

#include "core/replay/navigation.h"

namespace gg::steps {

/// Each thread of a block as it is about to run a line for the same time.
struct Inspection {
    /// `pass` counts from 1.
    Inspection(const Replay& replay, const SourceLine& line, std::int64_t pass);

    struct Arrival {
        Time time = 0;
        Spot spot;
    };

    std::vector<std::optional<Arrival>> threads; ///< Nothing for one that never gets there
    std::optional<Time> first;                   ///< When the first thread gets there
};

} // namespace gg::steps
