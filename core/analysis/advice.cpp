#include "core/analysis/advice.h"

#include "core/analysis/counters.h"
#include "core/analysis/narration.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/detail/requests.h"

namespace gg {
namespace {

using Findings = std::vector<Finding>;

/// One line's loads or stores in one area.
struct Accesses {
    int line, area;
    bool loads;
    auto operator<=>(const Accesses&) const = default;
};

void adviseOnCoalescing(const Detail& detail, const Counters& launch, Findings& findings) {
    std::map<Accesses, std::pair<Total, std::int64_t>> groups; // With the sectors that packed lanes would take
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        if (!site.isAccess() || site.kind == Site::Kind::Atomic || total.area < OtherGlobalArea) continue;
        auto& [sum, packed] = groups[{site.line, total.area, site.kind == Site::Kind::Load}];
        sum.add(total);
        packed += std::max(total.count, total.lanes * site.bytes / sectorBytes);
    }
    std::map<int, std::int64_t> worstOfLine;
    std::map<int, Finding> byLine;
    for (const auto& [accesses, group] : groups) {
        const auto& [sum, packed] = group;
        const std::int64_t excess = sum.cost - packed;
        if (ratioOf(sum.cost, packed) < 1.9 || excess < 2 * sum.count ||
            ratioOf(excess, launch.globalSectors()) < 0.05 || excess <= worstOfLine[accesses.line])
            continue;
        worstOfLine[accesses.line] = excess;
        byLine[accesses.line] = {
            FindingKind::Uncoalesced, accesses.line,
            i18n("On line {}, a warp's {} {} takes {:.3g} sectors where neighbouring elements would take {:.3g}. "
                 "Only {:.0f}% of the bytes moved are used.",
                 accesses.line, accesses.loads ? translated("load from") : translated("store to"),
                 detail.nameOf(accesses.area), ratioOf(sum.cost, sum.count), ratioOf(packed, sum.count),
                 100 * ratioOf(sum.need, sum.cost * sectorBytes))};
    }
    for (const auto& [line, finding] : byLine) findings.push_back(finding);
}

void adviseOnBanks(const Detail& detail, const Counters& launch, Findings& findings) {
    const auto isCured = sitesCuredByWidening(detail);
    std::map<int, Total> byLine; // Of the sites that have conflicts
    for (const Total& total : detail.totals)
        if (const Site& site = detail.sites[total.site]; site.isAccess() && site.kind != Site::Kind::Atomic &&
                                                         total.area == SharedArea && total.cost > total.need &&
                                                         !isCured[total.site])
            byLine[site.line].add(total);
    for (const auto& [line, sum] : byLine) {
        const std::int64_t conflicts = sum.cost - sum.need;
        if (ratioOf(sum.cost, sum.need) < 1.5 ||
            ratioOf(conflicts, launch.sharedLoadWavefronts + launch.sharedStoreWavefronts) < 0.05)
            continue;
        findings.push_back(
            {FindingKind::BankConflict, line,
             i18n("On line {}, a request to shared memory takes {:.3g} wavefronts where {:.3g} would "
                  "do, because lanes want different words of one bank: {} in all.",
                  line, ratioOf(sum.cost, sum.count), ratioOf(sum.need, sum.count), counted(conflicts, "conflict"))});
    }
}

void adviseOnDivergence(const Detail& detail, const Counters& counters, const Shape& shape, Findings& findings) {
    // Lanes that a partial warp lacks are idle for another reason.
    const double idle = 1 - ratioOf(counters.threadInstructions, counters.warpInstructions) /
                                ratioOf(shape.block.volume(), shape.warpsPerBlock());
    const std::int64_t warps = shape.grid.volume() * shape.warpsPerBlock();
    const Total* worst = nullptr;
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        // A bounds check parts only the warps at the data's edge.
        const bool isRare = site.exits ? total.cost <= std::max<std::int64_t>(1, warps / 2) : 4 * total.cost < warps;
        if (site.kind == Site::Kind::Branch && !isRare && (!worst || total.cost > worst->cost)) worst = &total;
    }
    if (!worst || idle < 0.2) return;
    const int line = detail.sites[worst->site].line;
    findings.push_back(
        {FindingKind::Divergence, line,
         i18n("On line {}, a warp's lanes went both ways at one branch {} of {}. Over the whole kernel, {:.0f}% of "
              "the lanes sit idle.",
              line, grouped(worst->cost), counted(worst->count, "time"), 100 * idle)});
}

void adviseOnTail(const Schedule& schedule, int line, Findings& findings) {
    const std::int64_t room = schedule.waveCount() * schedule.capacity();
    const auto duration = static_cast<double>(schedule.durationNs());
    if (schedule.waveCount() > 1 && schedule.fillsGpu() && ratioOf(schedule.blockCount(), room) <= 0.7) {
        findings.push_back(
            {FindingKind::Tail, line,
             i18n("The last of {} waves has {} where there is room for {}, so much of the GPU idles "
                  "while it runs.",
                  schedule.waveCount(), counted(schedule.blockCount() - room + schedule.capacity(), "block"),
                  grouped(schedule.capacity()))});
    } else if (const auto left = schedule.countsAt(duration / 2).running;
               duration > 1e4 && schedule.countsAt(duration / 2).waiting == 0 && 8 * left < schedule.peakResident()) {
        findings.push_back({FindingKind::Tail, line,
                            i18n("Half way through, only {} of {} still {}. The GPU waits for the slowest, which "
                                 "takes {}.",
                                 grouped(left), counted(schedule.blockCount(), "block"),
                                 left == 1 ? translated("runs") : translated("run"), timeText(schedule.longestNs()))});
    }
}

void adviseOnOccupancy(const Schedule& schedule, const DeviceInfo& device, int line, Findings& findings) {
    const Occupancy& occupancy = schedule.occupancy();
    const double share = ratioOf(occupancy.warpsPerSm, device.warpsPerSm());
    const bool blocksAreSmall = occupancy.blocksPerSm == device.blocksPerSm;
    if (schedule.waveCount() == 1 || share > 0.5 || (share == 0.5 && !blocksAreSmall)) return;
    findings.push_back({FindingKind::LowOccupancy, line,
                        i18n("An SM holds {} of its {} warps, limited by {}, so fewer can run while others wait for "
                             "memory.",
                             occupancy.warpsPerSm, device.warpsPerSm(), limiterText(occupancy))});
}

} // namespace

std::vector<Finding> findingsOf(const Launch& launch, const DeviceInfo& device, const Schedule& schedule) {
    Findings findings = launch.findings;
    int firstLine = 0;
    if (const auto& detail = launch.detail) {
        const Counters counters = CounterTables(*detail).launch;
        adviseOnCoalescing(*detail, counters, findings);
        adviseOnBanks(*detail, counters, findings);
        adviseOnDivergence(*detail, counters, launch.shape, findings);
        firstLine = detail->listing.empty() ? 0 : detail->listing[0].line;
    }
    adviseOnTail(schedule, firstLine, findings);
    adviseOnOccupancy(schedule, device, firstLine, findings);
    return findings;
}

} // namespace gg
