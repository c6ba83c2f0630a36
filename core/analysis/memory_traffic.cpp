#include "core/analysis/memory_traffic.h"

#include "core/analysis/machine_counts.h"
#include "core/base/numbers.h"
#include "core/detail/requests.h"
#include "core/device/memory_model.h"
#include "core/machine/opcodes.h"

#include <map>
#include <unordered_map>
#include <utility>

namespace gg {
namespace {

struct Lookups {
    std::int64_t sectors = 0, hits = 0;

    /// Both have a bit for each sector of one line.
    void add(unsigned wanted, unsigned& held) {
        sectors += std::popcount(wanted);
        hits += std::popcount(wanted & held);
        held |= wanted;
    }
    std::int64_t missesOf(std::int64_t bytes) const {
        return std::llround(static_cast<double>(bytes) * (1 - ratioOf(hits, sectors)));
    }
};

/// Replays a block's global loads, its warps in turns, through its share of L1. The oldest line leaves first.
void replayLoads(const Detail& detail, const BlockDetail& block, std::int64_t capacityLines,
                 std::map<int, Lookups>& byArea) {
    struct Line {
        std::int64_t arrival = 0;
        unsigned sectors = 0;
    };
    std::unordered_map<Bits, Line> cache;
    std::int64_t arrivals = 0;
    const auto longest =
        std::ranges::max(block.warps, {}, [](const WarpDetail& warp) { return warp.events.size(); }).events.size();
    for (std::size_t turn = 0; turn < longest; ++turn) {
        for (const auto& [events, omitted] : block.warps) {
            if (turn >= events.size()) continue;
            const Event& event = events[turn];
            const Site& site = detail.sites[event.site];
            if (site.kind != Site::Kind::Load || !site.isModelledAccess() || areaOf(event.first) < OtherGlobalArea)
                continue;
            const LineUse use = linesOf(detail.placesOf(event), event.acting, site.bytes);
            Lookups& lookups = byArea[areaOf(event.first)];
            for (int k = 0; k < use.count; ++k) {
                Line& line = cache[use.lines[k]];
                if (line.sectors == 0 || arrivals - line.arrival >= capacityLines) line = {++arrivals, 0};
                lookups.add(use.sectorsOf(k), line.sectors);
            }
        }
    }
}

/// L1 joins a warp's stores to one sector if they follow each other, without a loop going round between them.
void replayStores(const Detail& detail, const WarpDetail& warp, std::map<int, Lookups>& byArea) {
    std::unordered_map<Bits, unsigned> burst; // The sectors of each line
    int latestSite = 0;
    for (const Event& event : warp.events) {
        const Site& site = detail.sites[event.site];
        if (site.kind != Site::Kind::Store || !site.isModelledAccess() || areaOf(event.first) < OtherGlobalArea)
            continue;
        if (event.site <= std::exchange(latestSite, event.site)) burst.clear();
        const LineUse use = linesOf(detail.placesOf(event), event.acting, site.bytes);
        for (int k = 0; k < use.count; ++k) byArea[areaOf(event.first)].add(use.sectorsOf(k), burst[use.lines[k]]);
    }
}

} // namespace

MemoryTraffic::MemoryTraffic(const Launch& launch, const DeviceInfo& device, const Schedule& schedule) {
    const Detail& detail = launch.detail.value();
    std::map<int, std::array<std::int64_t, 2>> globalBytes; // By area: loaded, and written
    std::int64_t localStores = 0;
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        registers += total.lanes * site.registerBytes;
        if (site.kind == Site::Kind::Texture) texture += 4 * total.lanes;
        if (!site.isModelledAccess()) continue;
        const std::int64_t sectors = total.cost * sectorBytes;
        if (total.area == SharedArea) shared += total.lanes * site.bytes;
        if (total.area == ConstantArea) constant += total.lanes * site.bytes;
        if (total.area == LocalArea) local += sectors;
        if (total.area == LocalArea && site.kind != Site::Kind::Load) localStores += sectors;
        if (total.area >= OtherGlobalArea) globalBytes[total.area][site.kind == Site::Kind::Load ? 0 : 1] += sectors;
    }
    // Only the machine code has the spills.
    if (const auto machine = launch.resources.spillBytes > 0 ? machineCountsOf(launch) : std::nullopt) {
        for (const auto& [instruction, counters] : machine->byInstruction) {
            if (!machine->isSpill[instruction]) continue;
            local += counters.localSectors * sectorBytes;
            if (MachineOperation(launch.machineCode->instructions[instruction].text).access == Site::Kind::Store)
                localStores += counters.localSectors * sectorBytes;
        }
    }

    const std::int64_t resident = std::min<std::int64_t>(schedule.occupancy().blocksPerSm,
                                                         ceilDiv<std::int64_t>(schedule.blockCount(), device.smCount));
    const std::int64_t l1Bytes = model::l1Room(device, schedule.occupancy());
    // Only the blocks that every trace has are replayed, so picking another block does not change the hit rates.
    std::map<int, Lookups> lookups;
    std::map<int, Lookups> joins;
    for (const auto& block : detail.blocks) {
        if (block.block != 0 && block.block != firstShownBlock(launch.shape.grid)) continue;
        replayLoads(detail, block, l1Bytes / resident / lineBytes, lookups);
        for (const WarpDetail& warp : block.warps) replayStores(detail, warp, joins);
    }

    std::int64_t loaded = 0;
    std::int64_t missed = 0;
    std::int64_t footprint = 0;
    std::int64_t written = 0;
    std::int64_t onceEachWay = 0;
    for (const auto& [area, bytes] : globalBytes) {
        const auto [loads, stores] = bytes;
        const std::int64_t writes = joins[area].missesOf(stores);
        std::int64_t size = loads + writes;
        if (const std::size_t buffer = area - FirstBufferArea; buffer < detail.buffers.size())
            size = detail.buffers[buffer].count * sizeOf(detail.buffers[buffer].element);
        std::int64_t misses = lookups[area].missesOf(loads);
        if (2 * size <= l1Bytes) misses = std::min(misses, size * schedule.smsUsed()); // An SM's blocks all share it.
        loaded += loads;
        missed += misses;
        global += loads + stores;
        l2 += misses + writes;
        footprint += std::min(size, misses + writes);
        written += std::min(size, writes);
        onceEachWay += std::min(size, misses) + std::min(size, writes);
    }
    const auto localBytes = static_cast<double>(launch.resources.localBytes * launch.shape.block.volume() * resident);
    const double localPastL1 =
        static_cast<double>(localStores) +
        static_cast<double>(local - localStores) * model::localMissShare(localBytes, static_cast<double>(l1Bytes));
    l2 += texture + std::llround(localPastL1);
    dram = std::llround(model::spilledShare(device, static_cast<double>(footprint), static_cast<double>(written)) *
                            static_cast<double>(onceEachWay) +
                        model::localMissShare(localBytes * schedule.smsUsed(), model::l2Room(device)) * localPastL1);
    l1HitRate = ratioOf(loaded - missed, loaded);
    l2HitRate = 1 - ratioOf(dram, l2);
}

} // namespace gg
