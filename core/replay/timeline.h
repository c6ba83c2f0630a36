#pragma once

#include "core/replay/memory_index.h"

#include <map>

namespace gg::steps {

/// A number of steps that have run. Step 3 takes a block from time 3 to time 4.
using Time = std::int64_t;

/// Puts a block's turns into steps.
///
/// The simulator runs one warp after another, but people think of a block as going through its lines together. So the
/// turns that different warps take at the same line make one step. That changes no value, because turns whose order
/// could matter, such as those of a race, keep the order in which they ran.
class Timeline {
public:
    Timeline(const BlockSteps& block, const MemoryIndex& memory, int warps);

    Time length() const { return std::ssize(starts_) - 1; }
    /// At most one for each warp.
    std::span<const Index> turnsOf(Time step) const {
        return std::span(order_).subspan(starts_[step], starts_[step + 1] - starts_[step]);
    }
    const Turn& firstTurnOf(Time step) const { return block_.turns[order_[starts_[step]]]; }
    const Spot& spotOf(Time step) const { return block_.spots[firstTurnOf(step).spot]; }
    /// Whether any of the step's turns has the flag.
    bool has(Time step, Turn::Flag flag) const;
    Mask lanesIn(Time step, int warp) const;
    bool takesPart(Time step, int thread) const {
        return hasLane(lanesIn(step, thread / laneCount), thread % laneCount);
    }
    int firstThreadOf(Time step) const {
        return firstTurnOf(step).warp * laneCount + firstLane(firstTurnOf(step).lanes);
    }
    /// Whether a barrier opens after this step.
    bool endsRound(Time step) const;
    /// The first step after the barrier before this one.
    Time startOfRound(Time step) const;

    Time stepOfTurn(Index turn) const { return stepOfTurn_[turn]; }
    Time stepOf(Index effect) const { return stepOfTurn_[turnOfEffect_[effect]]; }
    const Turn& turnOf(Index effect) const { return block_.turns[turnOfEffect_[effect]]; }
    int threadOf(Node node) const { return turnOf(node.effect).warp * laneCount + node.lane; }

    /// The turns in which a warp's lanes began a line.
    std::span<const Index> arrivals(int file, int line, int warp) const;
    /// How often the thread has begun the step's line, up to and with that step.
    std::int64_t passOf(Time step, int thread) const;

    /// Calls `visit` with the number of each effect of the step.
    void forEachEffect(Time step, const auto& visit) const {
        for (const Index turn : turnsOf(step))
            for (Index effect = block_.turns[turn].firstEffect; effect < block_.endOfEffects(turn); ++effect)
                visit(effect);
    }

private:
    std::vector<bool> turnsThatKeepOrder(const MemoryIndex& memory, Index first, Index end) const;
    void mergeRound(const MemoryIndex& memory, Index first, Index end, int warps);
    bool isBehind(const Turn& first, const Turn& second) const;

    const BlockSteps& block_;
    std::vector<Index> order_, starts_;
    std::vector<Index> stepOfTurn_, turnOfEffect_;
    std::map<std::tuple<int, int, int>, std::vector<Index>> arrivals_;
};

} // namespace gg::steps
