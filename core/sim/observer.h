#pragma once

#include "core/detail/event_log.h"
#include "core/device/device.h"
#include "core/sim/traffic.h"
#include "core/sim/warp.h"

#include <set>

namespace gg::sim {

/// Records the detail of the blocks that one host thread runs.
class Observer {
public:
    /// `log`, `busyLanes` and the buffers' counts of uses are shared with the other threads' observers.
    Observer(const Program& program, const DetailOptions& options, std::span<const TracedBuffer> buffers, EventLog& log,
             std::span<Mask> busyLanes);

    /// A warp has come to a site that is not an access.
    void pass(const Warp& warp, int number, Mask acting);

    /// Counts the lanes of a request that are in one area. `first` is the place of the pattern's first lane.
    void count(const Warp& warp, const Requests& from, Pattern& pattern, Bits first, bool isFirstPart = true) {
        const int area = areaOf(first);
        if (const Bits phase = placeOf(area, first % sectorBytes); std::exchange(pattern.countedPhase, phase) != phase)
            pattern.counted = costOf(pattern.addressesFrom(first), pattern.lanes, from.bytes, from.use == Use::Load);
        totals_[from.site * areas_ + area].add(
            {0, 0, isFirstPart ? 1 : 0, std::popcount(pattern.lanes), pattern.counted.cost, pattern.counted.need});
        if (!busyLanes_.empty()) markBusy(warp, pattern.lanes);
        if (area >= FirstBufferArea) countUses(warp, from, pattern, first);
    }

    /// A whole request to global memory, for an instruction that does not make it through an `Access`.
    void request(const Warp& warp, const Requests& from, Mask lanes, const Lanes<Bits>& addresses);

    /// For a block that is among the detailed ones.
    void log(const Warp& warp, int site, Mask acting, const Lanes<Bits>* places);
    int positionOf(std::int64_t block) const { return log_.positionOf(block); }

    /// Adds what this thread saw. `finish` follows once all have.
    void addTo(Detail& detail) const;
    static void finish(Detail& detail, std::span<const TracedBuffer> buffers);

private:
    void markBusy(const Warp& warp, Mask lanes);
    void countUses(const Warp& warp, const Requests& from, const Pattern& pattern, Bits first);

    std::span<const Site> sites_;
    std::span<const TracedBuffer> buffers_;
    std::optional<ElementId> watched_;
    EventLog& log_;
    std::span<Mask> busyLanes_;
    std::size_t areas_;
    std::vector<Total> totals_;
    std::unordered_map<int, Pattern> patterns_; ///< By site, for `request`
    std::multiset<Touch> touches_;
    std::int64_t omittedTouches_ = 0;
};

} // namespace gg::sim
