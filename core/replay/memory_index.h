#pragma once

#include "core/steps/steps.h"

#include <span>

namespace gg::steps {

/// Finds who wrote a piece of an array, and which elements a block used.
class MemoryIndex {
public:
    MemoryIndex(const Stage& stage, const BlockSteps& block);

    /// A store to one piece. What another block wrote counts as written by the load that found it.
    struct Write {
        std::uint32_t piece = 0;
        std::uint32_t order = 0; ///< Its effect times 32, plus its lane

        Node node() const { return {order / laneCount, static_cast<int>(order % laneCount)}; }
        auto operator<=>(const Write&) const = default;
    };

    /// An array's pieces are as small as its narrowest store, so no store covers part of one.
    int pieceBytes(Index array) const { return arrays_[array].pieceBytes; }
    /// By piece, and then in the order in which they ran.
    std::span<const Write> writes(Index array) const { return arrays_[array].writes; }
    std::span<const Write> writesAt(Index array, std::int64_t offset) const;
    /// The write that a load found at one of its bytes. Nothing means that it found what was there before the launch.
    std::optional<Node> writeFoundBy(Node load, std::int64_t offset) const;
    /// Null unless the load found that byte as another block had left it.
    const Handover* handoverTo(Node load, std::int64_t offset) const;

    /// The elements that the block read or wrote, in rising order.
    const std::vector<std::int64_t>& used(Index array) const { return arrays_[array].used; }
    /// Whether the block read anything there that it had not written itself.
    bool isInput(Index array) const { return arrays_[array].isInput; }
    bool isWritten(Index array) const { return arrays_[array].isWritten; }
    /// The type that all its stores have, if they have one.
    std::optional<Element> storedAs(Index array) const { return arrays_[array].storedAs; }

private:
    struct ArrayFacts {
        int pieceBytes = 8;
        std::vector<Write> writes;
        std::vector<std::int64_t> used;
        bool isInput = false, isWritten = false;
        std::optional<Element> storedAs;
    };

    void findWrites();
    void findUses(const Stage& stage);

    const BlockSteps& block_;
    std::vector<ArrayFacts> arrays_;
};

} // namespace gg::steps
