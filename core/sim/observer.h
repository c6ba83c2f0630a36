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

    /// A warp has come to the start of a step.
    void step(const Warp& warp, int number, Mask active);
    /// A warp has come to another site that is not an access.
    void pass(const Warp& warp, int number, Mask acting);
    void end(const Block& block);
    Total& totalOf(int site, int area) { return totals_[site * areas_ + area]; }

    /// Counts the lanes of a request that are in one area. `first` is the place of the pattern's first lane.
    void count(Warp& warp, const Requests& from, Pattern& pattern, Bits first, bool isFirstPart = true) {
        const int area = areaOf(first);
        if (pattern.counted.cost == 0) learnCost(from, pattern, first);
        totalOf(from.site, area)
            .add({0, 0, isFirstPart ? 1 : 0, std::popcount(pattern.lanes), pattern.counted.cost, pattern.counted.need});
        warp.busy |= pattern.lanes;
        if (area >= FirstBufferArea) countUses(warp, from, pattern, first);
    }

    /// A whole request to global memory, for an instruction that does not make it through an `Access`.
    void request(Warp& warp, const Requests& from, Mask lanes, const Lanes<Bits>& addresses);

    /// For a block that is among the detailed ones.
    void log(const Warp& warp, int site, Mask acting, const Lanes<Bits>* places);
    [[gnu::noinline]] void log(const Warp& warp, int site, const Pattern& pattern, Bits first);
    int positionOf(std::int64_t block) const { return log_.positionOf(block); }

    /// Adds what this thread saw. `finish` follows once all have.
    void addTo(Detail& detail) const;
    static void finish(Detail& detail, std::span<const TracedBuffer> buffers);

private:
    [[gnu::noinline]] static void learnCost(const Requests& from, Pattern& pattern, Bits first);
    [[gnu::noinline]] void countUses(const Warp& warp, const Requests& from, const Pattern& pattern, Bits first);

    /// A change to a count of uses. It mostly cancels with the next one there, and then never reaches the other
    /// threads.
    struct Change {
        std::uint32_t* count = nullptr;
        std::uint32_t by = 0;
    };
    void change(std::uint32_t& count, std::uint32_t by);

    std::span<const Site> sites_;
    std::span<const TracedBuffer> buffers_;
    std::optional<ElementId> watched_;
    EventLog& log_;
    std::span<Mask> busyLanes_;
    std::size_t areas_;
    std::vector<Total> totals_;
    std::vector<Change> changes_ = std::vector<Change>(4096);
    std::multiset<Touch> touches_;
    std::int64_t omittedTouches_ = 0;
};

} // namespace gg::sim
