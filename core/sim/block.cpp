#include "core/sim/block.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/device/memory_model.h"
#include "core/sim/checks/block_checks.h"
#include "core/sim/cluster.h"
#include "core/sim/tracing/launch_tracer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gg::sim {

Block::Block(const Program& kernel, Cluster& within, GlobalMemory& global, Traffic& counter, Updates& held,
             Printout& printed, Watchdog& watchdog, Observer* watcher)
    : program(kernel), cluster(within), rank(within.add(*this)), memory(global), traffic(counter), updates(held),
      shared(kernel.sharedBytes), printout(printed), observer(watcher), watchdog_(watchdog) {
    constexpr std::size_t lineWords = 16; // Registers start on cache lines.
    const std::size_t size = roundUp(program.words.size(), lineWords);
    const std::size_t stride = program.warpsWait ? size : 0;
    const auto warps = static_cast<int>(program.shape.warpsPerBlock());
    words_.resize(stride * (warps - 1) + size + lineWords);
    std::uint32_t* first = words_.data() + (lineWords - std::bit_cast<std::uintptr_t>(words_.data()) / 4 % lineWords);
    for (int warp = 0; warp < warps; ++warp) warps_.emplace_back(*this, warp, first + stride * warp);
}

void Block::start(std::int64_t linearIndex) {
    linear = linearIndex;
    index = program.shape.grid.indexAt(linear);
    liveThreads_ = static_cast<int>(program.shape.block.volume());
    // What the block before left here must not show, or results would depend on the number of host threads.
    std::ranges::fill(shared, 0);
    forEachLane(std::exchange(awaited_, 0), [&](int barrier) { barriers[barrier] = {}; });
    tally = {linear};
    work_ = {};
    turns_ = 0;
    if (observer) detailPosition = observer->positionOf(linear);
    progress_.restart();
    banked_.assign(warps_.size(), {});
    metCluster_ = {};
    for (auto& warp : warps_) warp.start();
    if (launchTracer) tracer = launchTracer->start(*this);
    isLookedAt = launchTracer || detailPosition >= 0;
}

bool Block::run() {
    for (int turn = 0; !hasEnded(); ++turn) {
        if (program.blocksInteract && turn == turnsBeforeOthers) return false;
        if (!takeTurn()) reportDeadlock();
    }
    end();
    return true;
}

bool Block::takeTurn() {
    // Where many blocks take short turns, it can be long before any one warp has run enough to be looked at.
    const bool isWatched = ++turns_ % turnsBeforeOthers == 0;
    bool ran = false;
    for (auto& warp : warps_) {
        if (warp.live == 0 || !warp.run()) continue;
        if (warp.live != 0 && isWatched && !ran) watchProgress(warp, warp.live);
        if (warp.live != 0) checkTime(warp, warp.live);
        ran = true;
    }
    return ran;
}

void Block::end() {
    if (observer) observer->end(*this);
    if (launchTracer) launchTracer->end(*this);
}

void Block::reportDeadlock() {
    Warp& warp = *std::ranges::find_if(warps_, [](const Warp& candidate) { return candidate.live != 0; });
    const auto group = std::ranges::min(warp.groups, {}, [](const Warp::Group& it) { return it.wait; });
    warp.pc = group.pc;
    const int lane = firstLane(group.lanes);
    if (group.wait == Warp::Wait::Barrier)
        warp.fault(FindingKind::Deadlock, lane, translated("waits at a barrier that other threads never reach"),
                   translated("Move the barrier to where every thread that it counts gets to it."));
    if (checks) checks->waitInVain(warp, lane);
    warp.fault(FindingKind::Deadlock, lane, translated("waits for lanes of its mask that never get there"), maskFix());
}

void Block::arrive(Warp& warp, Mask lanes, int barrier, int expected, bool waits, int votes) {
    Barrier& state = barriers[barrier];
    // A barrier's count is in whole warps, so the lanes that a partial warp lacks arrive with its first lane.
    const bool bringsMissing = expected > 0 && hasLane(lanes, firstLane(warp.live));
    state.arrived += std::popcount(bringsMissing ? lanes | ~warp.live : lanes);
    awaited_ |= 1U << barrier;
    state.expected = expected;
    state.votes += votes;
    if (waits) warp.jump(lanes, warp.pc, Warp::Wait::Barrier, barrier);
    openIfComplete(barrier);
}

void Block::threadsExited(Mask lanes) {
    liveThreads_ -= std::popcount(lanes);
    forEachLane(awaited_, [&](int barrier) { openIfComplete(barrier); });
}

void Block::openIfComplete(int barrier) {
    Barrier& state = barriers[barrier];
    if (state.arrived == 0 || state.arrived < (state.expected > 0 ? state.expected : liveThreads_)) return;
    state = {.lastArrived = state.arrived, .lastVotes = state.votes};
    awaited_ &= ~(1U << barrier);
    if (checks) checks->open();
    if (tracer) tracer->openBarrier();
    levelWarps(slowestWarp({}));
    for (auto& warp : warps_) warp.release(Warp::Wait::Barrier, barrier);
}

Block::BankedCost Block::slowestWarp(BankedCost least) const {
    for (const auto& warp : warps_) {
        least.latency = std::max(least.latency, banked_[warp.index].latency + warp.cost.latency);
        least.loads = std::max(least.loads, banked_[warp.index].loads + warp.cost.loads);
    }
    return least;
}

/// After a barrier, every warp has waited as long as the slowest.
void Block::levelWarps(const BankedCost& slowest) {
    for (auto& warp : warps_) {
        banked_[warp.index] = {banked_[warp.index].issue, slowest.latency, slowest.loads};
        warp.cost = {warp.cost.issue, 0, 0};
    }
}

void Block::meetCluster(const BankedCost& slowest) {
    levelWarps(slowest);
    metCluster_ = slowest;
}

void Block::bank(Warp& warp) {
    auto& [issue, latency, loads] = banked_[warp.index];
    issue += warp.cost.issue;
    latency += warp.cost.latency;
    loads += warp.cost.loads;
    warp.cost = {};
    work_ += std::exchange(warp.work, {});
    watchProgress(warp, warp.active);
    checkTime(warp, warp.active);
}

void Block::watchProgress(const Warp& warp, Mask lanes) {
    if (progress_.hasProgressed(warp, firstLane(lanes), traffic.ledger.firstUses)) watchdog_.hasProgressed = true;
}

void Block::checkTime(const Warp& warp, Mask lanes) const {
    if (traffic.instructions > watchdog_.mostInstructions)
        warp.fault(FindingKind::Timeout, firstLane(lanes),
                   translated("was still at work when the launch had run all the instructions that it is allowed"),
                   translated("Make sure that each round of a loop brings it closer to its end."));
    if (!watchdog_.mustStop.load(std::memory_order_relaxed)) return;
    if (watchdog_.isStuck)
        warp.fault(FindingKind::Timeout, firstLane(lanes),
                   translated("had made no progress when the time was up, so it may be in an endless loop"),
                   translated("Make sure that each round brings the loop closer to its end. If it does, allow more "
                              "time with --timeout."));
    warp.fault(FindingKind::Timeout, firstLane(lanes), translated("was still at work when the time was up"),
               translated("Allow more time with --timeout."));
}

BlockCost Block::takeCost() {
    const BankedCost slowest = slowestWarp({});
    double issue = 0;
    for (const auto& warp : warps_) {
        issue += banked_[warp.index].issue + warp.cost.issue;
        work_ += warp.work;
    }
    work_ += {.localLoads = static_cast<float>(tally.localLoads), .localStores = static_cast<float>(tally.localStores)};
    // Warps that find a line in L1 catch up with the one that has to fetch it, so that one sets the pace.
    const auto missed = static_cast<double>(std::ranges::max_element(warps_, {}, &Warp::missedLoads)->missedLoads);
    const auto waitOf = [](const BankedCost& cost) { return cost.latency + cost.loads * model::l2Latency; };
    const auto narrow = [](auto value) { return static_cast<float>(value); };
    return {narrow(issue),
            narrow(slowest.latency),
            narrow(slowest.loads),
            narrow(tally.wavefronts),
            narrow(std::min(1.0, missed / std::max(slowest.loads, 1.0))),
            narrow(tally.l2Sectors),
            narrow(tally.l2LoadSectors),
            narrow(tally.l2Reads),
            narrow(tally.l2Writes),
            narrow(tally.atomics),
            narrow(waitOf(metCluster_) / std::max(waitOf(slowest), 1.0)),
            narrow(tally.constants),
            work_,
            narrow(tally.hostSectors)};
}

} // namespace gg::sim
