#pragma once

#include "core/detail/detail.h"

#include <map>

namespace gg {

/// Collects the events of the detailed blocks. Most requests repeat a few patterns, which are kept once.
class EventLog {
public:
    EventLog(const std::vector<std::int64_t>& blocks, std::int64_t warpsPerBlock);

    /// The block's position among the detailed ones, or -1.
    int positionOf(std::int64_t block) const;
    /// Threads may add to different blocks at once. `places` is null for what is not an access.
    void add(int position, int warp, Event event, const Lanes<Bits>* places = nullptr);
    void omit(int position, int warp, std::int64_t events) { blocks_[position].warps[warp].omitted += events; }
    void moveTo(Detail& detail);

private:
    using Patterns = std::map<Lanes<std::int64_t>, int>;
    std::vector<BlockDetail> blocks_;
    std::vector<Patterns> patterns_; ///< Each block has its own patterns until they are moved into the detail.
};

} // namespace gg
