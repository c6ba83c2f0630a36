#pragma once

#include "core/launch/shape.h"
#include "core/steps/block_steps.h"
#include "core/steps/script.h"

#include <memory>

namespace gg::steps {

/// An argument's buffer, a __shared__, __constant__ or __device__ variable, or all that kernels got from malloc.
struct Array {
    enum class Space { Buffer, Shared, Constant, Global, Heap };

    std::string name;
    std::string symbol; ///< A variable's name in the PTX; empty for dynamic shared memory, which may have several
    Space space = Space::Buffer;
    std::uint64_t address = 0; ///< What a pointer to it holds
    std::int64_t bytes = 0;
    std::string before;              ///< Its bytes before the launch; empty if it starts unset, or is too large to keep
    int type = 0;                    ///< Of one element
    std::vector<std::int64_t> shape; ///< As it was declared or given; empty for a variable with one value
    std::vector<std::int64_t> widths; ///< For a buffer with one axis, how long its rows may be
    bool isPicture = false;
    bool mayBeWritten = false;    ///< For a buffer, as far as the kernel's code tells
    bool isIndexedByAxes = false; ///< For a buffer. A kernel of CUDA C++ has only a pointer, and so one index.
    /// For shared memory: the block of the cluster that it belongs to, or -1 for the block that is stepped through.
    int rank = -1;
    GG_FIELDS(name, symbol, space, address, bytes, before, type, shape, widths, isPicture, mayBeWritten,
              isIndexedByAxes, rank)

    bool isOwnShared() const { return space == Space::Shared && rank < 0; }
    bool operator==(const Array&) const = default;
};

/// From this byte on, up to the next stretch, this block wrote last.
struct Stretch {
    std::uint32_t offset = 0;
    std::uint32_t block = none;
    GG_TABLE(offset, block)
};

/// A buffer as the whole launch leaves it.
struct Outcome {
    std::string after; ///< Empty if it is too large to keep
    std::vector<Stretch> writers;
    GG_FIELDS(after, writers)

    /// `none` if no block wrote the byte.
    std::uint32_t writerOf(std::int64_t offset) const {
        const auto next = std::ranges::upper_bound(writers, offset, {}, &Stretch::offset);
        return next == writers.begin() ? none : std::prev(next)->block;
    }
};

/// What the blocks of one launch have in common.
struct Stage {
    Shape shape;
    Script script;
    std::vector<Array> arrays; ///< The buffers come first, in the order of the arguments.
    GG_FIELDS(shape, script, arrays)
    bool operator==(const Stage&) const = default;
};

/// The values inside one launch, as far as they have been looked at. Copies share all that is large.
struct Steps {
    std::shared_ptr<const Stage> stage;
    std::vector<std::shared_ptr<const BlockSteps>> blocks;
    std::shared_ptr<const std::vector<Outcome>> outcomes; ///< For each buffer; null until the whole launch has run

    /// Null if the block was not recorded.
    std::shared_ptr<const BlockSteps> find(std::int64_t block) const {
        const auto found = std::ranges::find(blocks, block, &BlockSteps::block);
        return found == blocks.end() ? nullptr : *found;
    }

    bool operator==(const Steps&) const = default;
};

/// The most that the record of one block may take in the window and in a trace.
constexpr std::int64_t mostRecordBytes = 384 << 20;
/// A larger array's values are shown only where the block has read or written them.
constexpr std::int64_t mostKeptArrayBytes = 64 << 20;

} // namespace gg::steps
