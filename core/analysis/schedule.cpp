#include "core/analysis/schedule.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gg {
namespace {

/// How many of the sorted times are at or before `timeNs`.
std::int64_t countUpTo(const std::vector<std::int64_t>& times, double timeNs) {
    return std::ranges::upper_bound(times, static_cast<std::int64_t>(std::floor(timeNs))) - times.begin();
}

/// A stable radix sort of the blocks by one of their times: a slider waits for this, and times have few digits.
std::vector<BlockId> orderBy(std::span<const BlockRecord> blocks, std::int64_t BlockRecord::* time) {
    constexpr int digitBits = 11;
    std::vector<BlockId> order(blocks.size());
    std::vector<BlockId> sorted(blocks.size());
    std::iota(order.begin(), order.end(), 0);
    const std::int64_t latest = std::ranges::max(blocks, {}, time).*time;
    for (int shift = 0; latest >> shift != 0; shift += digitBits) {
        const auto digit = [&](BlockId block) { return blocks[block].*time >> shift & ((1 << digitBits) - 1); };
        std::vector<BlockId> places(1 << digitBits);
        for (BlockId block = 0; block < blocks.size(); ++block) ++places[digit(block)];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), BlockId{0});
        for (const BlockId block : order) sorted[places[digit(block)]++] = block;
        order.swap(sorted);
    }
    return order;
}

} // namespace

Schedule::Schedule(const Launch& launch, const DeviceInfo& device)
    : blocks_(launch.blocks), occupancy_(occupancyOf(device, launch.resources, launch.shape)),

      byStart_(orderBy(blocks_, &BlockRecord::startNs)), waves_(blocks_.size()),
      shortestNs_(std::ranges::min(blocks_, {}, &BlockRecord::durationNs).durationNs()),
      longestNs_(std::ranges::max(blocks_, {}, &BlockRecord::durationNs).durationNs()) {
    starts_.reserve(blocks_.size());
    ends_.reserve(blocks_.size());
    for (const BlockId block : orderBy(blocks_, &BlockRecord::endNs)) ends_.push_back(blocks_[block].endNs);
    auto ended = ends_.begin();
    for (const BlockId block : byStart_) {
        waves_[block] = static_cast<BlockId>(starts_.size()) / static_cast<BlockId>(capacity());
        starts_.push_back(blocks_[block].startNs);
        while (ended != ends_.end() && *ended <= starts_.back()) ++ended;
        peakResident_ = std::max(peakResident_, std::ssize(starts_) - (ended - ends_.begin()));
    }
    assignSlots();

    // An SM that ran nothing is known only by the count, so those take the lowest numbers that are left.
    smsUsed_ = static_cast<int>(std::ranges::count_if(lanes_, [](const auto& lanes) { return !lanes.empty(); }));
    lanes_.resize(std::max<std::size_t>(lanes_.size(), device.smCount));
    int idle = device.smCount - smsUsed_;
    for (int sm = 0; sm < std::ssize(lanes_); ++sm)
        if (!lanes_[sm].empty() || idle-- > 0) sms_.push_back(sm);
}

void Schedule::assignSlots() {
    slots_.resize(blocks_.size());
    lanes_.resize(std::ranges::max(blocks_, {}, &BlockRecord::sm).sm + 1);
    std::vector<std::vector<std::int64_t>> freeFrom(lanes_.size());
    for (const BlockId id : byStart_) {
        const BlockRecord& block = blocks_[id];
        auto& times = freeFrom[block.sm];
        const auto slot = std::ranges::find_if(times, [&](auto time) { return time <= block.startNs; }) - times.begin();
        if (slot == std::ssize(times)) {
            times.emplace_back();
            lanes_[block.sm].emplace_back();
            slotsUsed_ = std::max(slotsUsed_, static_cast<int>(slot) + 1);
        }
        times[slot] = block.endNs;
        lanes_[block.sm][slot].push_back(id);
        slots_[id] = static_cast<std::uint16_t>(slot);
    }
}

std::span<const BlockId> Schedule::lane(int sm, int slot) const {
    if (sm >= std::ssize(lanes_) || slot >= std::ssize(lanes_[sm])) return {};
    return lanes_[sm][slot];
}

std::span<const BlockId> Schedule::notEnded(std::span<const BlockId> lane, double timeNs) const {
    const auto ended = [&](BlockId block) { return static_cast<double>(blocks_[block].endNs) <= timeNs; };
    // A figure walks along a lane, so what it asks for is near the front. Each look costs a trip to memory.
    std::size_t reach = 1;
    for (; reach < lane.size() && ended(lane[reach - 1]); reach *= 4) lane = lane.subspan(reach);
    return {std::ranges::partition_point(lane.first(std::min(reach, lane.size())), ended), lane.end()};
}

std::optional<BlockId> Schedule::blockAt(int sm, int slot, double timeNs) const {
    const auto rest = notEnded(lane(sm, slot), timeNs);
    if (rest.empty() || state(rest.front(), timeNs) != BlockState::Running) return std::nullopt;
    return rest.front();
}

int Schedule::residentOn(int sm, double timeNs) const {
    int count = 0;
    for (int slot = 0; slot < slotsUsed_; ++slot) count += blockAt(sm, slot, timeNs) ? 1 : 0;
    return count;
}

std::int64_t Schedule::blocksRunOn(int sm) const {
    std::int64_t count = 0;
    for (int slot = 0; slot < slotsUsed_; ++slot) count += std::ssize(lane(sm, slot));
    return count;
}

Schedule::Counts Schedule::countsAt(double timeNs) const {
    const auto started = countUpTo(starts_, timeNs);
    const auto done = countUpTo(ends_, timeNs);
    return {blockCount() - started, started - done, done};
}

double Schedule::nextEvent(double timeNs) const {
    std::int64_t next = durationNs();
    for (const auto* times : {&starts_, &ends_})
        if (const auto passed = countUpTo(*times, timeNs); passed < blockCount())
            next = std::min(next, (*times)[passed]);
    return static_cast<double>(next);
}

double Schedule::previousEvent(double timeNs) const {
    std::int64_t previous = 0;
    for (const auto* times : {&starts_, &ends_})
        if (const auto passed = countUpTo(*times, std::ceil(timeNs) - 1); passed > 0)
            previous = std::max(previous, (*times)[passed - 1]);
    return static_cast<double>(previous);
}

} // namespace gg
