#include "core/sim/observer.h"

#include "core/sim/block.h"

#include <numeric>

namespace gg::sim {

Observer::Observer(const Program& program, const DetailOptions& options, std::span<const TracedBuffer> buffers,
                   EventLog& log, std::span<Mask> busyLanes)
    : sites_(program.sites), buffers_(buffers), watched_(options.watched), log_(log), busyLanes_(busyLanes),
      areas_(FirstBufferArea + buffers.size()), totals_(sites_.size() * areas_) {}

void Observer::step(const Warp& warp, int number, Mask active) {
    Total& total = totals_[number * areas_];
    total.count += 1;
    total.lanes += std::popcount(active);
    if (warp.block.detailPosition >= 0) log(warp, number, active, nullptr);
}

void Observer::pass(const Warp& warp, int number, Mask acting) {
    const Site::Kind kind = sites_[number].kind;
    const Mask lanes = kind == Site::Kind::Branch ? warp.active : acting;
    if (lanes == 0) return;
    totals_[number * areas_ + (kind == Site::Kind::Texture ? TextureArea : 0)].add(
        {0, 0, 1, std::popcount(lanes), acting != 0 && acting != lanes ? 1 : 0});
    if (warp.block.detailPosition >= 0) log(warp, number, acting, nullptr);
}

void Observer::request(Warp& warp, const Requests& from, Mask lanes, const Lanes<Bits>& addresses) {
    Lanes<Bits> places{};
    forEachLane(lanes, [&](int lane) {
        const Region* region = warp.block.memory.regionAt(addresses[lane]);
        places[lane] = region && region->area >= FirstBufferArea
                           ? placeOf(region->area, addresses[lane] - region->address)
                           : placeOf(OtherGlobalArea, addresses[lane]);
    });
    forEachGroup(
        lanes, [&](int lane) { return areaOf(places[lane]); },
        [&](int, Mask same) {
            const Bits first = places[firstLane(same)];
            count(warp, from,
                  warp.block.traffic.patterns.find(from.number, places, same, from.kindAt(OtherGlobalArea, first)),
                  first, hasLane(same, firstLane(lanes)));
        });
    if (warp.block.detailPosition >= 0) log(warp, from.site, lanes, &places);
}

void Observer::log(const Warp& warp, int site, Mask acting, const Lanes<Bits>* places) {
    log_.add(warp.block.detailPosition, warp.index, {site, warp.active, acting}, places);
}

void Observer::log(const Warp& warp, int site, const Pattern& pattern, Bits first) {
    const auto places = pattern.addressesFrom(first);
    log(warp, site, pattern.lanes, &places);
}

void Observer::learnCost(const Requests& from, Pattern& pattern, Bits first) {
    pattern.counted = costOf(pattern.addressesFrom(first), pattern.lanes, from.bytes, from.use == Use::Load);
}

void Observer::end(const Block& block) {
    if (busyLanes_.empty()) return;
    for (const Warp& warp : block.warps())
        busyLanes_[block.linear * std::ssize(block.warps()) + warp.index] = warp.busy;
}

/// Until `finish`, each count holds its difference from the count before it. Marking a run of elements then takes only
/// two additions.
void Observer::countUses(const Warp& warp, const Requests& from, const Pattern& pattern, Bits first) {
    const int number = areaOf(first) - FirstBufferArea;
    const TracedBuffer& buffer = buffers_[number];
    const int shift = std::countr_zero<unsigned>(buffer.elementBytes);
    const auto elementsOf = [&](int lane) {
        const std::int64_t offset = offsetOf(first + pattern.distances[lane]);
        // The last piece of a cp.async may reach past the end of its buffer, where it reads nothing.
        return std::pair(offset >> shift, ((std::min(offset + from.bytes, buffer.bytes) - 1) >> shift) + 1);
    };
    if (watched_ && watched_->buffer == number) {
        forEachLane(pattern.lanes, [&](int lane) {
            if (const auto [begin, end] = elementsOf(lane); watched_->index < begin || watched_->index >= end) return;
            touches_.insert({warp.block.linear, warp.index * laneCount + lane, from.site});
            if (touches_.size() <= mostTouches) return;
            touches_.erase(std::prev(touches_.end()));
            ++omittedTouches_;
        });
    }
    if (buffer.uses.empty()) return;
    const auto count = [&](std::size_t begin, std::size_t end) {
        for (const Use plane : {Use::Load, Use::Store}) {
            if (from.use != plane && from.use != Use::Atomic) continue;
            const auto uses = buffer.uses.subspan(plane == Use::Load ? 0 : buffer.uses.size() / 2);
            change(uses[begin], 1);
            if (end < uses.size()) change(uses[end], -1);
        }
    };
    const Mask follows = from.bytes < buffer.elementBytes ? 0 : pattern.counted.follows;
    for (Mask left = pattern.lanes; left != 0;) {
        const int lane = firstLane(left);
        const int last = lane + std::countr_one(static_cast<Mask>(Bits{follows} >> (lane + 1)));
        count(elementsOf(lane).first, elementsOf(last).second);
        left &= ~lowBits(allLanes, last + 1);
    }
}

void Observer::change(std::uint32_t& count, std::uint32_t by) {
    Change& held = changes_[std::bit_cast<Bits>(&count) * 0x9e3779b97f4a7c15 >> 52];
    if (held.count != &count) {
        if (held.by != 0) std::atomic_ref(*held.count).fetch_add(held.by, std::memory_order_relaxed);
        held = {&count, 0};
    }
    held.by += by;
}

void Observer::addTo(Detail& detail) const {
    for (const auto& [count, by] : changes_)
        if (by != 0) std::atomic_ref(*count).fetch_add(by, std::memory_order_relaxed);
    detail.totals.resize(totals_.size());
    for (std::size_t row = 0; row < totals_.size(); ++row) {
        detail.totals[row].site = static_cast<int>(row / areas_);
        detail.totals[row].area = static_cast<int>(row % areas_);
        detail.totals[row].add(totals_[row]);
    }
    detail.touches.insert(detail.touches.end(), touches_.begin(), touches_.end());
    detail.omittedTouches += omittedTouches_;
}

void Observer::finish(Detail& detail, std::span<const TracedBuffer> buffers) {
    std::erase_if(detail.totals, [](const Total& total) { return total.lanes == 0; });
    std::ranges::sort(detail.touches);
    const std::size_t kept = std::min(detail.touches.size(), mostTouches);
    detail.omittedTouches += static_cast<std::int64_t>(detail.touches.size() - kept);
    detail.touches.resize(kept);
    for (const auto& buffer : buffers) std::inclusive_scan(buffer.uses.begin(), buffer.uses.end(), buffer.uses.begin());
}

} // namespace gg::sim
