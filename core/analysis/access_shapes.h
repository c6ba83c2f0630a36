#pragma once

#include "core/trace/trace.h"

namespace gg {

/// One line's loads, stores or atomics in one area.
struct Accesses {
    int line = 0, area = 0;
    Site::Kind kind = Site::Kind::Load;
    auto operator<=>(const Accesses&) const = default;
};

/// How those accesses lie in memory, as far as the lanes of one block show. Steps are in bytes.
struct AccessShape {
    Total total;                    ///< Of the whole launch
    std::int64_t packedSectors = 0; ///< What neighbouring elements would take
    int bytes = 0;
    double linesPerRequest = 1;
    std::optional<std::int64_t> stepX, stepY; ///< From a thread to its neighbour, if that is the same all along
    std::optional<std::int64_t> stepInTime;   ///< From a thread's first access to its second
    std::int64_t perThread = 0;
    /// How often in a row a thread goes to one place with no barrier between, on average
    double timesInARow = 1;
    bool isOneCounter = false; ///< Whether they are atomics that go to one element in all of the recorded blocks
};

std::map<Accesses, AccessShape> accessShapesOf(const Launch& launch);

/// How a block loads from one buffer: its requests, and how many would do to load each element once.
struct Reuse {
    std::int64_t requests = 0, leastRequests = 0;
};
std::map<int, Reuse> reuseByArea(const Launch& launch);

} // namespace gg
