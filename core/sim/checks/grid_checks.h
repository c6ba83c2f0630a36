#pragma once

#include "core/sim/checks/block_checks.h"

#include <mutex>

namespace gg::sim {

/// Chooses the blocks of a launch that are followed for races, and puts together what all checks have seen.
class GridChecks {
public:
    GridChecks(const Program& program, const LaunchChecks& checks, Following following);

    /// If so, the followed blocks must all run on one host thread. If not, each is followed wherever it runs.
    bool isThorough() const { return following_ == Following::Thorough; }
    /// For a thorough check: whether the next cluster is followed, wherever it lies. A cluster's blocks are followed
    /// together, and without clusters each block is one.
    bool followsAll() const { return hazards_.front().followed() < checks_.mostFollowed / 2; }
    /// Blocks at the grid's edges have habits of their own, so the rest of the effort is kept for them.
    bool isAtEdge(std::int64_t cluster) const;

    /// What one host thread gathers.
    struct Share {
        Hazards& hazards;
        Sightings sightings;
        std::set<Bits> followedHabits;
        std::unordered_map<Bits, std::int64_t> otherHabits; ///< With how many blocks had each

        void addEnded(const BlockChecks& block);
    };
    /// Any thread may call these three.
    Share newShare();
    /// Returns whether the cluster that is about to start is followed.
    bool start(Share& share, std::int64_t cluster) const;
    void add(const Share& share);

    /// Whether the blocks that were followed have no race, and speak for all the others.
    bool isClear(const Ledger& ledger) const;
    /// After a fault it tells what was seen up to that block, since that may be the fault's cause. It leaves out the
    /// uses.
    CheckReport report(const Ledger& ledger, std::optional<std::int64_t> faultedBlock);

private:
    std::int64_t uncheckedBlocks(const Ledger& ledger) const;

    const Program& program_;
    const LaunchChecks& checks_;
    Following following_;
    Dim3 grid_ = program_.shape.clusterGrid();
    std::deque<Hazards> hazards_;
    std::mutex mutex_;
    Share all_;
};

} // namespace gg::sim
