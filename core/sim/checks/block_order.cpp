#include "core/sim/checks/block_order.h"

#include "core/sim/block.h"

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

} // namespace gg::sim
