#pragma once

#include "core/device/streams.h"

namespace gg::sim {

/// Says when a grid that a kernel has launched may start. The grids of one family must come depth first, with each
/// one's tail launches after its other children.
class Family {
public:
    /// `child` is null for the grid that the host has launched.
    void add(const Timing& timing, const QueuedChild* child, const std::vector<QueuedChild>& children);
    std::int64_t readyAt(const QueuedChild& child);

private:
    /// A grid counts as running until all of its descendants have ended.
    struct Member {
        std::int64_t number = 0, endNs = 0;
        int queue = 0;                                  ///< Among its parent's
        std::map<std::int64_t, std::int64_t> blockEnds; ///< Of those that have launched something
        std::map<int, std::int64_t> queueEnds;
    };

    std::vector<Member> line_; ///< From the host's grid down to the latest
};

} // namespace gg::sim
