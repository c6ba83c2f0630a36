#pragma once

#include "core/sim/checks/absent_block.h"
#include "core/sim/warp.h"

namespace gg::sim {

/// The synchronization that orders one block's accesses, and where its threads have been.
struct BlockOrder {
    struct Place {
        std::uint32_t pc = 0; ///< 0 for none
        int thread = 0;
    };
    /// The jumps over barriers that a thread has made in a row, from one line. A return makes only one.
    struct Detours {
        int count = 0, line = 0;
        std::uint32_t from = 0, to = 0; ///< The first jump's pc, and the last one's target
    };
    struct Thread {
        std::uint32_t metAt = 0;        ///< The time of its latest __syncwarp(), shuffle or vote
        std::uint32_t latestAccess = 0; ///< Its pc, if it came after the thread's latest barrier
        std::uint32_t latestBranch = 0;
        std::uint32_t storedAt = 0;
        int storeLine = 0;
        Detours detours; ///< Since its latest barrier
    };
    /// Others waited at a barrier or a warp's operation, and a thread went past it and left.
    struct Skip {
        Place leaver, waiter;
        std::optional<Mask> mask; ///< Of a warp's operation
    };

    void branch(const Warp& warp);
    void detour(const Warp& warp, Mask lanes, std::uint32_t target, int line);
    void exit(const Warp& warp, Mask lanes);
    /// The warp arrives at its cluster's barrier, or exits, which counts the same.
    void release(const Warp& warp, std::uint32_t now);
    bool hasExited() const { return returned == std::ssize(threads); }
    /// Whether it has written every word of a shared variable.
    bool hasSet(const Region& variable);
    /// The block of its cluster with this number, or null.
    const BlockOrder* inCluster(std::uint32_t number) const;
    /// Whether a barrier of the cluster has opened that the access's thread came to after it.
    bool isBehindClusterBarrier(const Stamp& earlier) const;

    std::uint32_t block = 0;
    std::uint32_t startedAt = 0, barrierAt = 0;
    std::uint32_t acquiredAt = 0; ///< The time of what may have taken a lock
    std::uint32_t peekedAt = 0;   ///< The time of the latest volatile load
    std::uint8_t barriers = 0;
    std::vector<Thread> threads;
    Shadow shared;
    std::set<const Region*> storedTo; ///< Shared variables

    Place waiting;                       ///< The first thread at the barrier that has yet to open
    std::vector<Place> leavers;          ///< The latest accesses of threads that exited
    std::map<std::uint32_t, Skip> skips; ///< By the access that the leaver made last
    std::vector<int> wanderers;          ///< The threads that exited after several detours
    int detoursOfWaiters = 0;            ///< The most that a thread at the barrier has made
    Place firstReturn;                   ///< The first thread to exit, at the branch that sent it there
    int returned = 0;
    int returnedEarly = 0;        ///< How many had exited when the latest barrier opened
    bool dependsOnValues = false; ///< Whether a block with the same habit and other values might have a hazard

    std::vector<const BlockOrder*> cluster; ///< Itself too. It is empty in a launch that has no use for clusters.
    /// By warp: what it did up to these times is seen once the cluster's barrier next opens, or since it last did.
    std::array<std::uint32_t, 32> arrivedAt{}, releasedAt{};
    bool hasMetCluster = false;
    Guest latestGuest;
};

} // namespace gg::sim
