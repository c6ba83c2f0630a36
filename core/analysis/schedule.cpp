#include "core/analysis/schedule.h"

#include "core/device/limits.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>

namespace gg {
namespace {

/// How many of the sorted times are at or before `timeNs`.
std::int64_t countUpTo(const std::vector<std::int64_t>& times, double timeNs) {
    return std::ranges::upper_bound(times, static_cast<std::int64_t>(std::floor(timeNs))) - times.begin();
}

constexpr int idBits = 24;
static_assert(maxRecordedBlocks <= 1 << idBits);

std::int64_t timeOf(std::int64_t key) { return static_cast<std::int64_t>(static_cast<std::uint64_t>(key) >> idBits); }

/// Sorts the blocks by a time, and packs each block's id into the low bits of its time. It is a radix sort, since a
/// slider waits for this and times have few digits.
std::vector<std::int64_t> sortedTimes(std::span<const BlockRecord> blocks, std::int64_t BlockRecord::* time) {
    constexpr int digitBits = 11;
    std::vector<std::int64_t> keys;
    keys.reserve(blocks.size());
    std::int64_t latest = 0;
    for (const BlockRecord& block : blocks) {
        keys.push_back(block.*time << idBits | std::ssize(keys));
        latest = std::max(latest, block.*time);
    }
    std::vector<std::int64_t> spare(keys.size());
    for (int shift = 0; latest >> shift != 0; shift += digitBits) {
        const auto digit = [&](std::int64_t key) { return timeOf(key) >> shift & ((1 << digitBits) - 1); };
        std::vector<BlockId> places(1 << digitBits);
        for (const std::int64_t key : keys) ++places[digit(key)];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), BlockId{0});
        for (const std::int64_t key : keys) spare[places[digit(key)]++] = key;
        keys.swap(spare);
    }
    return keys;
}

} // namespace

Schedule::Schedule(const Launch& launch, const DeviceInfo& device)
    : blocks_(launch.blocks), occupancy_(occupancyOf(device, launch.resources, launch.shape)), waves_(blocks_.size()),
      shortestNs_(blocks_.front().durationNs()) {
    // Only the driver knows how this chip's SMs are grouped.
    if (launch.probes.clustersPerGpu > 0)
        occupancy_.blocksPerGpu = launch.probes.clustersPerGpu * launch.shape.cluster.volume();
    for (const BlockRecord& block : blocks_) {
        shortestNs_ = std::min(shortestNs_, block.durationNs());
        longestNs_ = std::max(longestNs_, block.durationNs());
    }
    // The ends are sorted on another thread, unless they are too few for that to pay, or too many for the memory.
    const bool sortsAside = blockCount() >= 1 << 14 && blockCount() <= 1 << 19;
    auto sortedEnds = std::async(sortsAside ? std::launch::async : std::launch::deferred, [&] {
        auto ends = sortedTimes(blocks_, &BlockRecord::endNs);
        for (std::int64_t& end : ends) end = timeOf(end);
        return ends;
    });
    if (!sortsAside) sortedEnds.wait();
    starts_ = sortedTimes(blocks_, &BlockRecord::startNs);
    byStart_.reserve(blocks_.size());
    for (std::int64_t& start : starts_) {
        const auto block = static_cast<BlockId>(start & ((1 << idBits) - 1));
        start = timeOf(start);
        waves_[block] = static_cast<BlockId>(byStart_.size()) / static_cast<BlockId>(capacity());
        byStart_.push_back(block);
    }
    const int smNumbers = assignSlots();
    ends_ = sortedEnds.get();
    for (std::int64_t started = 0, ended = 0; const std::int64_t start : starts_) {
        while (ended < blockCount() && ends_[ended] <= start) ++ended;
        peakResident_ = std::max(peakResident_, ++started - ended);
    }

    // An SM that ran nothing is known only by the count, so those take the lowest numbers that are left.
    for (int sm = 0; sm < smNumbers; ++sm) smsUsed_ += lane(sm, 0).empty() ? 0 : 1;
    int idle = device.smCount - smsUsed_;
    for (int sm = 0; sm < std::max(smNumbers, device.smCount); ++sm)
        if (!lane(sm, 0).empty() || idle-- > 0) sms_.push_back(sm);
}

int Schedule::assignSlots() {
    struct Slot {
        std::int64_t freeFromNs = 0;
        BlockId blocks = 0;
    };
    std::vector<std::vector<Slot>> bySm(std::ranges::max(blocks_, {}, &BlockRecord::sm).sm + 1);
    slots_.resize(blocks_.size());
    for (const BlockId id : byStart_) {
        const BlockRecord& block = blocks_[id];
        auto& own = bySm[block.sm];
        const auto slot =
            std::ranges::find_if(own, [&](const Slot& it) { return it.freeFromNs <= block.startNs; }) - own.begin();
        if (slot == std::ssize(own)) own.emplace_back();
        own[slot] = {block.endNs, own[slot].blocks + 1};
        slots_[id] = static_cast<std::uint16_t>(slot);
    }

    std::vector<BlockId> sizes;
    for (const auto& own : bySm) {
        slotsUsed_ = std::max(slotsUsed_, static_cast<int>(own.size()));
        firstLanes_.push_back(static_cast<BlockId>(sizes.size()));
        for (const Slot& slot : own) sizes.push_back(slot.blocks);
    }
    firstLanes_.push_back(static_cast<BlockId>(sizes.size()));
    laneStarts_.resize(sizes.size() + 1);
    std::inclusive_scan(sizes.begin(), sizes.end(), laneStarts_.begin() + 1);
    byLane_.resize(blocks_.size());
    std::vector<BlockId> next = laneStarts_;
    for (const BlockId id : byStart_) byLane_[next[firstLanes_[blocks_[id].sm] + slots_[id]]++] = id;
    return static_cast<int>(bySm.size());
}

std::span<const BlockId> Schedule::lane(int sm, int slot) const {
    if (sm + 1 >= std::ssize(firstLanes_) || firstLanes_[sm] + slot >= firstLanes_[sm + 1]) return {};
    const BlockId number = firstLanes_[sm] + slot;
    return {byLane_.begin() + laneStarts_[number], byLane_.begin() + laneStarts_[number + 1]};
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
