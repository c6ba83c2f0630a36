#include "core/replay/timeline.h"

#include <set>
#include <unordered_map>

namespace gg::steps {

Timeline::Timeline(const BlockSteps& block, const MemoryIndex& memory, int warps)
    : block_(block), stepOfTurn_(block.turns.size()), turnOfEffect_(block.effects.size()) {
    for (Index number = 0; const Turn& turn : block.turns) {
        std::fill(turnOfEffect_.begin() + turn.firstEffect, turnOfEffect_.begin() + block.endOfEffects(number), number);
        const Spot& spot = block.spots[turn.spot];
        if (!turn.has(Turn::Resumes)) arrivals_[{spot.file, spot.line, turn.warp}].push_back(number);
        ++number;
    }

    // Nothing happens after a fault, so its turn is a round of its own.
    const Index merged = block.turns.size() - (block.fault ? 1 : 0);
    for (Index first = 0, end = 0; first < merged; first = end) {
        while (end < merged && block.turns[end].round == block.turns[first].round) ++end;
        mergeRound(memory, first, end, warps);
    }
    if (block.fault) mergeRound(memory, merged, merged + 1, warps);
    starts_.push_back(order_.size());
}

/// Those that use a piece of memory which several warps use in this round, and at least one writes.
std::vector<bool> Timeline::turnsThatKeepOrder(const MemoryIndex& memory, Index first, Index end) const {
    const Index firstEffect = block_.turns[first].firstEffect;
    const Index endEffect = block_.endOfEffects(end - 1);
    const auto forEachPiece = [&](Index number, const auto& visit) {
        const Effect& effect = block_.effects[number];
        const std::uint32_t size = memory.pieceBytes(effect.target);
        forEachLane(effect.lanes, [&, bytes = sizeOf(effect.element)](int lane) {
            const std::int64_t offset = block_.placeOf(effect, lane);
            for (auto piece = offset / size; piece * size < offset + bytes; ++piece)
                visit(Bits{effect.target} << 32 | piece);
        });
    };

    std::unordered_map<Bits, std::uint32_t> users; // For each piece that is written, a bit for each warp
    std::set<Index> arrays;
    for (Index number = firstEffect; number < endEffect; ++number) {
        const Effect& effect = block_.effects[number];
        const bool isHandedOver =
            effect.reads() && std::ranges::binary_search(block_.handovers, number, {}, &Handover::load);
        if (effect.kind != Effect::Kind::Store && !isHandedOver) continue;
        arrays.insert(effect.target);
        forEachPiece(number, [&](Bits piece) { users[piece] = 0; });
    }

    const auto forEachUse = [&](const auto& visit) {
        for (Index number = firstEffect; number < endEffect && !arrays.empty(); ++number) {
            if (!block_.effects[number].isOfMemory() || !arrays.contains(block_.effects[number].target)) continue;
            forEachPiece(number, [&](Bits piece) {
                if (const auto found = users.find(piece); found != users.end())
                    visit(turnOfEffect_[number], found->second);
            });
        }
    };
    std::vector<bool> keeps(end - first);
    forEachUse([&](Index turn, std::uint32_t& warps) { warps |= 1U << block_.turns[turn].warp % 32; });
    forEachUse([&](Index turn, std::uint32_t& warps) {
        keeps[turn - first] = keeps[turn - first] || std::popcount(warps) > 1;
    });
    return keeps;
}

void Timeline::mergeRound(const MemoryIndex& memory, Index first, Index end, int warps) {
    const auto keepsOrder = warps > 1 ? turnsThatKeepOrder(memory, first, end) : std::vector<bool>(end - first);
    // Each of these has its next turn last.
    std::vector<std::vector<Index>> queues(warps);
    std::vector<Index> ordered;
    for (Index turn = end; turn-- > first;) {
        queues[block_.turns[turn].warp].push_back(turn);
        if (keepsOrder[turn - first]) ordered.push_back(turn);
    }
    const auto nextOf = [&](const std::vector<Index>& queue) -> const Turn* {
        const bool mayGo = !queue.empty() && (!keepsOrder[queue.back() - first] || queue.back() == ordered.back());
        return mayGo ? &block_.turns[queue.back()] : nullptr;
    };

    while (order_.size() < end) {
        const Turn* leader = nullptr;
        for (const auto& queue : queues)
            if (const Turn* next = nextOf(queue); next && (!leader || isBehind(*next, *leader))) leader = next;
        if (!leader) return;

        const Spot& spot = block_.spots[leader->spot];
        starts_.push_back(order_.size());
        for (auto& queue : queues) {
            const Turn* next = nextOf(queue);
            if (!next || next->has(Turn::Resumes) != leader->has(Turn::Resumes)) continue;
            const Spot& own = block_.spots[next->spot];
            if (std::tie(own.frame, own.file, own.line, own.depth) !=
                std::tie(spot.frame, spot.file, spot.line, spot.depth))
                continue;
            if (keepsOrder[queue.back() - first]) ordered.pop_back();
            stepOfTurn_[queue.back()] = starts_.size() - 1;
            order_.push_back(queue.back());
            queue.pop_back();
        }
    }
}

bool Timeline::isBehind(const Turn& first, const Turn& second) const {
    if (block_.spots[first.spot].frame == block_.spots[second.spot].frame) return first.pc < second.pc;
    const auto pathOf = [&](const Turn& turn) {
        std::vector path{turn.pc};
        for (Index frame = block_.spots[turn.spot].frame; frame != 0; frame = block_.frames[frame].caller)
            path.insert(path.begin(), block_.frames[frame].callPc);
        return path;
    };
    return pathOf(first) < pathOf(second);
}

bool Timeline::has(Time step, Turn::Flag flag) const {
    return std::ranges::any_of(turnsOf(step), [&](Index turn) { return block_.turns[turn].has(flag); });
}

Mask Timeline::lanesIn(Time step, int warp) const {
    for (const Index turn : turnsOf(step))
        if (block_.turns[turn].warp == warp) return block_.turns[turn].lanes;
    return 0;
}

bool Timeline::endsRound(Time step) const {
    return step + 1 < length() && firstTurnOf(step + 1).round != firstTurnOf(step).round;
}

Time Timeline::startOfRound(Time step) const {
    const auto roundOf = [&](Index start) { return block_.turns[order_[start]].round; };
    return std::ranges::lower_bound(std::span(starts_).first(step), firstTurnOf(step).round, {}, roundOf) -
           std::span(starts_).begin();
}

std::span<const Index> Timeline::arrivals(int file, int line, int warp) const {
    const auto found = arrivals_.find({file, line, warp});
    return found == arrivals_.end() ? std::span<const Index>() : found->second;
}

std::int64_t Timeline::passOf(Time step, int thread) const {
    const Spot& spot = spotOf(step);
    const auto all = arrivals(spot.file, spot.line, thread / laneCount);
    const auto end = std::ranges::upper_bound(all, step, {}, [&](Index turn) { return stepOfTurn(turn); });
    return std::count_if(all.begin(), end,
                         [&](Index turn) { return hasLane(block_.turns[turn].lanes, thread % laneCount); });
}

} // namespace gg::steps
