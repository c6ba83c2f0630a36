#pragma once

#include "core/sim/loaded_module.h"
#include "core/steps/steps.h"

#include <unordered_map>

namespace gg::sim {

/// The arrays of a launch, and where in them an address lies.
class ArrayMap {
public:
    /// Keeps what the arrays hold now. Throws Refusal if one is too large to be numbered by bytes.
    ArrayMap(const Program& program, const GlobalMemory& memory, const LoadedModule& module,
             std::span<const TracedBuffer> buffers);

    struct Place {
        enum class Kind { Array, Local, Parameter };

        Kind kind = Kind::Array;
        steps::Index array = 0; ///< For a parameter, its position
        std::uint32_t offset = 0;
    };

    /// `address` is generic, and has been checked. In shared memory, it names a rank only if that is another block's.
    Place find(Bits address);

    /// Whether blocks reach each other's shared memory. Each shared array is then listed once more for each rank.
    bool isDistributed() const { return program_.reachesOtherBlocks && program_.shape.hasClusters(); }
    steps::Index inBlockOf(int rank, steps::Index own) const;

    /// Whether any other block may change the array.
    bool isContested(steps::Index array) const { return array < facts_.size() && facts_[array].isContested; }
    /// 0 if that is not known.
    int elementBytes(steps::Index array) const { return facts_[array].elementBytes; }

    std::size_t bufferCount() const { return bufferCount_; }
    /// What a buffer holds now, or nothing if that is too large to keep.
    std::string contentsOf(steps::Index buffer) const;

    std::vector<steps::Array> arrays;

private:
    struct Facts {
        const Region* region = nullptr;
        bool isContested = false;
        int elementBytes = 0;
    };

    void add(steps::Array array, const Facts& facts);
    Place findOnHeap(const Region& region, Bits address);

    const Program& program_;
    const GlobalMemory& memory_;
    std::size_t bufferCount_;
    std::vector<Facts> facts_;
    std::unordered_map<const Region*, steps::Index> byRegion_;
    steps::Index firstShared_ = 0;
    std::map<std::pair<Bits, Bits>, std::uint32_t> heapOffsets_; ///< By an allocation's address and size
};

} // namespace gg::sim
