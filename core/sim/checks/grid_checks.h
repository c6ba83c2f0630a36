#pragma once

#include "core/sim/checks/block_checks.h"

#include <mutex>

namespace gg::sim {

/// Chooses the blocks of a launch that are followed for races, and puts together what all checks have seen.
class GridChecks {
public:
    /// Without a program's `checks`, it follows every block.
    GridChecks(const Program& program, const LaunchChecks* checks);

    /// A cluster's blocks are followed together, and without clusters each block is one. This tells whether the next is
    /// followed, wherever it lies.
    bool followsAll() const { return hazards_.followed() < mostFollowed_ / 2; }
    /// Blocks at the grid's edges have habits of their own, so the rest of the effort is kept for them.
    bool isAtEdge(std::int64_t cluster) const;
    bool follows(std::int64_t cluster) const {
        return followsAll() || (isAtEdge(cluster) && hazards_.followed() < mostFollowed_);
    }
    Hazards& hazards() { return hazards_; }

    /// What one host thread gathers.
    struct Share {
        Sightings sightings;
        std::set<Bits> followedHabits;
        std::unordered_map<Bits, std::int64_t> otherHabits; ///< With how many blocks had each

        void addEnded(const BlockChecks& block);
    };
    /// Any thread may call this.
    void add(const Share& share, bool haveBlocksMet);

    /// After a fault it tells what was seen up to that block, since that may be the fault's cause.
    CheckReport report(const GlobalMemory& memory, std::optional<std::int64_t> faultedBlock);

private:
    const Program& program_;
    const LaunchChecks* checks_;
    std::int64_t mostFollowed_;
    Hazards hazards_;
    std::mutex mutex_;
    Share all_;
    bool haveBlocksMet_ = false;
};

} // namespace gg::sim
