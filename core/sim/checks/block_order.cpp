#include "core/sim/checks/block_order.h"

#include "core/sim/access.h"

namespace gg::sim {

void BlockOrder::branch(const Warp& warp) {
    forEachLane(warp.active, [&](int lane) { threads[warp.index * laneCount + lane].latestBranch = warp.pc; });
}

void BlockOrder::detour(const Warp& warp, Mask lanes, std::uint32_t target, int line) {
    forEachLane(lanes, [&](int lane) {
        Detours& detours = threads[warp.index * laneCount + lane].detours;
        if (detours.line != line) detours = {.line = line, .from = warp.pc};
        ++detours.count;
        detours.to = target;
    });
}

void BlockOrder::exit(const Warp& warp, Mask lanes) {
    const int first = warp.index * laneCount;
    if (returned == 0) firstReturn = {threads[first + firstLane(lanes)].latestBranch, first + firstLane(lanes)};
    returned += std::popcount(lanes);
    forEachLane(lanes, [&](int lane) {
        if (threads[first + lane].detours.count > 1) wanderers.push_back(first + lane);
        const Place leaver{threads[first + lane].latestAccess, first + lane};
        if (leaver.pc == 0) return;
        leavers.push_back(leaver);
        for (const Warp::Group& group : warp.groups) {
            const int waiter = firstLane(group.lanes);
            if (group.wait == Warp::Wait::Partners && hasLane(warp.partners[waiter], lane) && leaver.pc > group.pc)
                skips.try_emplace(leaver.pc, Skip{leaver, {group.pc, first + waiter}, warp.partners[waiter]});
        }
    });
}

void BlockOrder::release(const Warp& warp, std::uint32_t now) {
    // The warp also hands on what it knows of the others.
    for (std::uint32_t& time : arrivedAt) time = std::max({time, barrierAt, acquiredAt, peekedAt});
    arrivedAt[warp.index] = now;
}

bool BlockOrder::hasSet(const Region& variable) {
    constexpr int wordBytes = 4;
    for (Bits at = 0; at + wordBytes <= variable.size; at += wordBytes)
        for (const Shadow::Piece& piece : shared.piecesOf(sharedOffset(variable.address + at), wordBytes))
            if (piece.write.time <= startedAt) return false;
    return true;
}

const BlockOrder* BlockOrder::inCluster(std::uint32_t number) const {
    const auto found = std::ranges::find(cluster, number, &BlockOrder::block);
    return found == cluster.end() ? nullptr : *found;
}

bool BlockOrder::isBehindClusterBarrier(const Stamp& earlier) const {
    const BlockOrder* maker = inCluster(earlier.block);
    return maker && earlier.time <= maker->releasedAt[earlier.thread / laneCount];
}

} // namespace gg::sim
