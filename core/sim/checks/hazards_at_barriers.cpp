// The part of Hazards that finds barriers which a block does not reach as one.
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/sim/checks/hazards.h"

namespace gg::sim {

void Hazards::meet(BlockOrder& order, const Warp& warp, Mask lanes) const {
    forEachLane(lanes, [&](int lane) { order.threads[warp.index * laneCount + lane].metAt = now_; });
}

void Hazards::branch(BlockOrder& order, const Warp& warp, Mask lanes, std::uint32_t target) const {
    order.branch(warp);
    if (barriersBefore_[target] > barriersBefore_[warp.pc]) order.detour(warp, lanes, target, lineAt(warp.pc));
}

void Hazards::arrive(BlockOrder& order, const Warp& warp, Mask lanes) {
    const BlockOrder::Place place{warp.pc, warp.index * laneCount + firstLane(lanes)};
    if (order.waiting.pc == 0) order.waiting = place;
    if (order.waiting.pc != warp.pc)
        reportSkip(order, {place, order.waiting}, i18n("waits at another, on {}", lineText(lineAt(warp.pc))),
                   lineAt(warp.pc));
    forEachLane(lanes, [&](int lane) {
        BlockOrder::Thread& thread = order.threads[warp.index * laneCount + lane];
        thread.latestAccess = 0;
        order.detoursOfWaiters = std::max(order.detoursOfWaiters, std::exchange(thread.detours, {}).count);
    });
}

/// A thread that returns before a barrier is no hazard. One that goes round it is, if it goes on to code that the
/// others run after it, or goes round it again in a loop.
void Hazards::open(BlockOrder& order) {
    const auto barrier = std::exchange(order.waiting, {});
    order.barrierAt = now_;
    order.returnedEarly = order.returned;
    barrierLines_[order.barriers++] = barrier.pc == 0 ? 0 : lineAt(barrier.pc);
    for (const auto& leaver : std::exchange(order.leavers, {}))
        if (barrier.pc != 0 && leaver.pc > barrier.pc)
            order.skips.try_emplace(leaver.pc, BlockOrder::Skip{leaver, barrier});
    const int sharedDetours = std::exchange(order.detoursOfWaiters, 0);
    for (const int thread : std::exchange(order.wanderers, {})) {
        const auto& [count, line, from, to] = order.threads[thread].detours;
        if (count > sharedDetours + 1 && line > 0 && from < barrier.pc && barrier.pc <= to)
            reportSkip(order, {{from, thread}, barrier},
                       i18n("skips it on {}, and goes on with the loop", lineText(line)), line);
    }
}

void Hazards::reportSkip(const BlockOrder& order, const BlockOrder::Skip& skip, const std::string& deed,
                         int otherLine) {
    const int line = lineAt(skip.waiter.pc);
    const FindingKind kind = skip.mask ? FindingKind::BadMask : FindingKind::DivergentBarrier;
    if (!isNew(kind, line)) return;
    const std::string waiter = threadText(program_.shape, skip.waiter.thread);
    const std::string leaver = threadText(program_.shape, skip.leaver.thread);
    findings_.push_back(
        {.kind = kind,
         .line = line,
         .message = skip.mask ? i18n("{}, {} makes a call with the mask {:#010x}. That names {}, which {}.",
                                     onLine(line), waiter, *skip.mask, leaver, deed)
                              : i18n("{}, {} waits at __syncthreads(), while {} {}. All threads of a block must reach "
                                     "the same barrier.",
                                     onLine(line), waiter, leaver, deed),
         .fix = skip.mask ? maskFix()
                          : translated("Move __syncthreads() out of the branch, so that all threads reach it."),
         .marks = {{{.line = line}, i18n("{} waits", waiter)}, {{.line = otherLine}, i18n("{} is here", leaver)}},
         .block = order.block,
         .thread = skip.waiter.thread});
}

} // namespace gg::sim
