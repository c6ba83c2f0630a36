#pragma once

#include "core/sim/memory.h"

#include <mutex>
#include <unordered_map>

namespace gg::sim {

/// Keeps each page of global memory as it was before a launch first wrote to it.
class Undo {
public:
    static constexpr Bits pageBytes = 4096;

    /// Before any write to the page with this number. Any thread may call it, and only the first call counts.
    void save(const Region& region, Bits number);
    /// Puts all those pages back.
    void restore() const;

private:
    struct Saved {
        std::span<char> place;
        std::string bytes; ///< Empty if they were all 0, as new memory is
    };
    /// Threads that save different pages seldom wait for each other.
    struct alignas(64) Shard {
        std::mutex mutex;
        std::unordered_map<Bits, Saved> pages;
    };
    std::array<Shard, 31> shards_;
};

} // namespace gg::sim
