#include "core/sim/family.h"

namespace gg::sim {

void Family::add(const Timing& timing, const QueuedChild* child, const std::vector<QueuedChild>& children) {
    if (!child) line_.clear();
    Member& member =
        line_.emplace_back(Member{timing.number, timing.startNs + timing.durationNs, child ? child->queue : 0});
    for (const QueuedChild& own : children)
        member.blockEnds[own.launch.parent.block] = timing.startNs + timing.blocks.at(own.launch.parent.block).endNs;
}

std::int64_t Family::readyAt(const QueuedChild& child) {
    constexpr std::int64_t startingNs = 3000;
    while (line_.back().number != child.launch.parent.operation) {
        const std::int64_t endNs = line_.back().endNs;
        const int queue = line_.back().queue;
        line_.pop_back();
        line_.back().queueEnds[queue] = endNs;
        line_.back().endNs = std::max(line_.back().endNs, endNs);
    }
    Member& parent = line_.back();
    if (child.launch.parent.stream == ChildStream::Tail) return parent.endNs + startingNs;
    std::int64_t readyNs = std::max(parent.blockEnds[child.launch.parent.block], parent.queueEnds[child.queue]);
    for (const int queue : child.awaited) readyNs = std::max(readyNs, parent.queueEnds[queue]);
    return readyNs + startingNs;
}

} // namespace gg::sim
