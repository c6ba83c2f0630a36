#pragma once

#include "core/replay/memory_index.h"

/// Where a value came from.
namespace gg::steps {

/// An element of an array.
struct Cell {
    Index array = 0;
    std::int64_t index = 0;
    auto operator<=>(const Cell&) const = default;
};

/// The nodes whose values went straight into this one's. A load has none, because its value came from memory.
std::vector<Node> sourcesOf(const BlockSteps& block, Node node);
/// The nodes that only chose its address, or the lane of its shuffle.
std::vector<Node> choosersOf(const BlockSteps& block, Node node);

/// What a load found in memory. A wide one may have found several things.
struct Found {
    std::vector<Node> stores;
    std::vector<Handover> handovers;
    std::vector<Cell> untouched; ///< Elements that nothing in the launch had written
};

Found foundBy(const Stage& stage, const BlockSteps& block, const MemoryIndex& memory, Node load);

/// All that some values of one block were computed from. What only chose an address or a branch is left out.
class Ancestry {
public:
    Ancestry(const Stage& stage, const BlockSteps& block, const MemoryIndex& memory);

    void add(Node node);
    bool has(Node node) const { return hasLane(lanes_[node.effect], node.lane); }
    Mask lanesOf(Index effect) const { return lanes_[effect]; }

    /// Elements whose values from before the launch flowed in, in rising order. Shared memory has no such values, so
    /// its elements here were read before anything was written to them.
    const std::vector<Cell>& inputs() const;

    std::vector<Handover> handovers; ///< Where the trail leaves the block
    /// If not, the trail passes a matrix instruction, and all the values of its tiles count as having flowed in.
    bool isExact = true;

private:
    const Stage& stage_;
    const BlockSteps& block_;
    const MemoryIndex& memory_;
    std::vector<Mask> lanes_;          ///< By effect
    mutable std::vector<Cell> inputs_; ///< Sorted when they are asked for
    mutable bool isSorted_ = true;
};

} // namespace gg::steps
