#include "core/analysis/access_shapes.h"

#include "core/base/numbers.h"
#include "core/detail/requests.h"

#include <unordered_set>

namespace gg {
namespace {

/// Every trace has this block's lanes, so advice does not change with the block that the user picks.
std::span<const WarpDetail> typicalWarps(const Launch& launch) {
    const BlockDetail* block = launch.detail.value().find(firstShownBlock(launch.shape.grid));
    return block ? std::span(block->warps) : std::span<const WarpDetail>();
}

/// What one warp did in one group of accesses.
struct WarpAccesses {
    std::vector<const Event*> events;
    std::int64_t runs = 0;
    std::int64_t latestEpoch = -1;
};

std::map<Accesses, WarpAccesses> accessesOf(const Detail& detail, const WarpDetail& warp) {
    std::map<Accesses, WarpAccesses> all;
    std::int64_t epoch = 0;
    for (const Event& event : warp.events) {
        const Site& site = detail.sites[event.site];
        if (site.kind == Site::Kind::Barrier) ++epoch;
        if (!site.isModelledAccess() || event.acting == 0) continue;
        WarpAccesses& own = all[{site.line, areaOf(event.first), site.kind}];
        const bool repeats = std::exchange(own.latestEpoch, epoch) == epoch &&
                             own.events.back()->first == event.first && own.events.back()->pattern == event.pattern;
        own.runs += repeats ? 0 : 1;
        own.events.push_back(&event);
    }
    return all;
}

std::int64_t stepBetween(Bits from, Bits to) { return static_cast<std::int64_t>(to - from); }

std::optional<std::int64_t> stepAlongX(const Lanes<Bits>& places, Mask lanes, std::int64_t rowLength) {
    std::set<std::int64_t> steps;
    int before = -1;
    forEachLane(lanes, [&](int lane) {
        if (before >= 0 && before / rowLength == lane / rowLength)
            steps.insert(stepBetween(places[before], places[lane]) / (lane - before));
        before = lane;
    });
    return steps.size() == 1 ? std::optional(*steps.begin()) : std::nullopt;
}

/// The atomics with an instruction that starts at different places, in any of the recorded blocks.
std::set<Accesses> movingAtomicsOf(const Detail& detail) {
    std::set<Accesses> moving;
    std::map<int, Bits> firstPlaces;
    for (const BlockDetail& block : detail.blocks)
        for (const WarpDetail& warp : block.warps)
            for (const Event& event : warp.events) {
                const Site& site = detail.sites[event.site];
                if (site.kind == Site::Kind::Atomic && event.acting != 0 &&
                    firstPlaces.try_emplace(event.site, event.first).first->second != event.first)
                    moving.insert({site.line, areaOf(event.first), site.kind});
            }
    return moving;
}

} // namespace

std::map<Accesses, AccessShape> accessShapesOf(const Launch& launch) {
    const Detail& detail = launch.detail.value();
    std::map<Accesses, AccessShape> shapes;
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        if (!site.isModelledAccess()) continue;
        AccessShape& shape = shapes[{site.line, total.area, site.kind}];
        shape.total.add(total);
        shape.packedSectors += std::max(total.count, total.lanes * site.bytes / sectorBytes);
        shape.bytes = site.bytes;
    }
    const auto warps = typicalWarps(launch);
    if (warps.empty()) return shapes;
    const Dim3& block = launch.shape.block;
    const auto moving = movingAtomicsOf(detail);
    const auto secondRow =
        block.y > 1 ? accessesOf(detail, warps[block.x / laneCount]) : std::map<Accesses, WarpAccesses>();
    for (const auto& [accesses, own] : accessesOf(detail, warps[0])) {
        const auto found = shapes.find(accesses);
        if (found == shapes.end()) continue;
        AccessShape& shape = found->second;
        const Event& first = *own.events[0];
        const auto places = detail.placesOf(first);
        const int lane = firstLane(first.acting);
        const auto sample = std::span(own.events).first(std::min<std::size_t>(own.events.size(), 64));
        std::int64_t lines = 0;
        for (const Event* event : sample) lines += linesOf(detail.placesOf(*event), event->acting, shape.bytes).count;
        shape.linesPerRequest = ratioOf(lines, std::ssize(sample));
        shape.stepX = stepAlongX(places, first.acting, block.x);
        shape.isOneCounter = accesses.kind == Site::Kind::Atomic && shape.stepX == 0 && !moving.contains(accesses);
        shape.perThread = std::ssize(own.events);
        shape.timesInARow = ratioOf(shape.perThread, own.runs);
        if (own.events.size() > 1 && hasLane(own.events[1]->acting, lane))
            shape.stepInTime = stepBetween(places[lane], detail.placesOf(*own.events[1])[lane]);
        const int below = static_cast<int>(block.x % laneCount);
        if (const auto row = secondRow.find(accesses);
            row != secondRow.end() && lane == 0 && hasLane(row->second.events[0]->acting, below))
            shape.stepY = stepBetween(places[0], detail.placesOf(*row->second.events[0])[below]);
    }
    return shapes;
}

std::map<int, Reuse> reuseByArea(const Launch& launch) {
    const Detail& detail = launch.detail.value();
    std::map<int, Reuse> reuse;
    std::unordered_set<Bits> seen;
    for (const WarpDetail& warp : typicalWarps(launch)) {
        for (const Event& event : warp.events) {
            const Site& site = detail.sites[event.site];
            if (site.kind != Site::Kind::Load || !site.isModelledAccess() || areaOf(event.first) < FirstBufferArea)
                continue;
            Reuse& own = reuse[areaOf(event.first)];
            const auto places = detail.placesOf(event);
            ++own.requests;
            forEachLane(event.acting, [&](int lane) { own.leastRequests += seen.insert(places[lane]).second ? 1 : 0; });
        }
    }
    for (auto& [area, own] : reuse) own.leastRequests = ceilDiv<std::int64_t>(own.leastRequests, laneCount);
    return reuse;
}

} // namespace gg
