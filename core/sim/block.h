#pragma once

#include "core/sim/observer.h"
#include "core/sim/printout.h"
#include "core/sim/updates.h"
#include "core/sim/watchdog.h"

#include <atomic>
#include <deque>

namespace gg::sim {

class BlockChecks;
class BlockTracer;
class Cluster;
class LaunchTracer;

/// The warps, shared memory and barriers of one block. It is used again for block after block.
class Block {
public:
    Block(const Program& kernel, Cluster& within, GlobalMemory& global, Traffic& counter, Updates& held,
          Printout& printed, Watchdog& watchdog, Observer* watcher);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    void start(std::int64_t linearIndex);
    /// Returns true when the block has ended, and false when it may be waiting for another. Throws KernelFault.
    bool run();
    BlockCost takeCost();

    /// A cluster runs its blocks with these instead. `takeTurn` gives each warp one, and returns whether any ran.
    static constexpr int turnsBeforeOthers = 256;
    bool takeTurn();
    bool hasEnded() const { return liveThreads_ == 0; }
    void end();
    [[noreturn]] void reportDeadlock();
    std::deque<Warp>& warps() { return warps_; }
    const std::deque<Warp>& warps() const { return warps_; }

    /// A PathCost that is precise enough for a long run.
    struct BankedCost {
        double issue = 0, latency = 0, loads = 0;
    };
    /// How long its slowest warp has taken, or `least` if that is longer.
    BankedCost slowestWarp(BankedCost least) const;
    /// Its warps have waited that long for the other blocks of the cluster.
    void meetCluster(const BankedCost& slowest);

    /// `expected` is a number of threads, or 0 for all that have not exited.
    void arrive(Warp& warp, Mask lanes, int barrier, int expected, bool waits, int votes = 0);
    void threadsExited(Mask lanes);
    /// Moves a warp's cost so far into the block's, before a float gets too coarse for it, and watches the time.
    void bank(Warp& warp);
    /// The cycles that a warp has run, for the clock registers.
    double cyclesOf(const Warp& warp) const { return banked_[warp.index].latency + warp.cost.latency; }

    /// After those that a kernel can name, each warpgroup has one.
    static constexpr int namedBarriers = 16, barrierCount = namedBarriers + 8;
    struct Barrier {
        int arrived = 0, expected = 0, votes = 0;
        int lastArrived = 0, lastVotes = 0; ///< The counts when the barrier last opened
    };

    const Program& program;
    Cluster& cluster;
    const int rank;
    GlobalMemory& memory;
    Traffic& traffic;
    Updates& updates;
    Dim3 index;
    std::int64_t linear = 0;
    std::vector<char> shared;
    std::array<Barrier, barrierCount> barriers{};
    Tally tally;
    Printout& printout;

    Observer* observer = nullptr; ///< These two are null unless they were asked for.
    BlockChecks* checks = nullptr;
    LaunchTracer* launchTracer = nullptr; ///< Null unless steps are recorded in this launch
    BlockTracer* tracer = nullptr;        ///< Null unless they are in this block
    int detailPosition = -1;              ///< Among the blocks whose lanes are recorded
    bool isLookedAt = false;              ///< Whether anything needs each lane's address

private:
    void openIfComplete(int barrier);
    void levelWarps(const BankedCost& slowest);
    void watchProgress(const Warp& warp, Mask lanes);
    void checkTime(const Warp& warp, Mask lanes) const;

    Watchdog& watchdog_;
    LoopProgress progress_;
    std::vector<std::uint32_t> words_;
    std::deque<Warp> warps_;
    std::vector<BankedCost> banked_; ///< By warp
    BankedCost metCluster_;          ///< When it last did
    Work work_;
    int liveThreads_ = 0;
    unsigned turns_ = 0;
    unsigned awaited_ = 0; ///< One bit for each barrier that threads have arrived at
};

} // namespace gg::sim
