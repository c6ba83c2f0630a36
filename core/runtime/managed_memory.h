#pragma once

#include "core/base/byte_ranges.h"
#include "core/runtime/allocations.h"

namespace gg::runtime {

/// Tells the log of the buffers of managed memory and of their pages' moves, and keeps the hints about them.
class ManagedMemory {
public:
    void add(const Allocation& allocation, bool isFollowed);
    void remove(const Allocation& allocation, std::int64_t nowNs);
    /// The device gives addresses, and a page may hold several small buffers.
    void noteMoves(const std::vector<PageMove>& moves);

    enum class Hint { ReadMostly, PrefersHost, PrefersDevice, UsedByHost, UsedByDevice, SentToHost, SentToDevice };
    void set(Hint hint, std::span<const char> memory, bool holds);
    bool holdsForAll(Hint hint, std::span<const char> memory);

private:
    struct Buffer {
        ByteRange addresses;
        std::int64_t allocatedNs = 0, freedNs = INT64_MAX;
    };

    std::vector<Buffer> buffers_;
    std::int64_t moves_ = 0;
    std::map<Hint, ByteRanges> hints_;
};

} // namespace gg::runtime
