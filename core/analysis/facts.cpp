#include "core/analysis/facts.h"

#include "core/analysis/counters.h"
#include "core/analysis/memory_traffic.h"
#include "core/analysis/program_timeline.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace gg {
namespace {

class FactList {
public:
    using enum Fact::Unit;

    explicit FactList(const Trace& trace) : trace_(trace) {}

    Facts ofLaunch(const Schedule& schedule) && {
        const Launch& launch = trace_.launch();
        const Occupancy& occupancy = schedule.occupancy();
        addTime("time", translated("Time"), schedule.durationNs());
        add("blocks", translated("Blocks"), schedule.blockCount());
        add("threads", translated("Threads in a block"), launch.shape.block.volume());
        add("waves", translated("Waves"), schedule.waves(), Waves);
        add("occupancy", translated("Occupancy"), ratioOf(occupancy.warpsPerSm, trace_.device.warpsPerSm()), Share);
        std::int64_t wrong = 0;
        for (const Verdict& verdict : launch.verdicts) wrong += verdict.wrong;
        if (!launch.verdicts.empty()) add("wrong", translated("Wrong elements"), wrong);
        if (launch.detail) addCounts(launch, schedule);
        add("blocksPerSm", translated("Blocks that fit on an SM"), occupancy.blocksPerSm);
        add("capacity", translated("Blocks that fit on the GPU"), schedule.capacity());
        add("registers", translated("Registers a thread"), launch.resources.registers);
        add("spillBytes", translated("Spills a thread"), launch.resources.spillBytes, Bytes);
        add("sharedBytes", translated("Shared memory a block"), launch.resources.sharedBytes + launch.shape.sharedBytes,
            Bytes);
        add("warps", translated("Warps in a block"), launch.shape.warpsPerBlock());
        add("warpsPerSm", translated("Warps that fit on an SM"), occupancy.warpsPerSm);
        addTime("longestBlock", translated("Longest block"), schedule.longestNs());
        addTime("shortestBlock", translated("Shortest block"), schedule.shortestNs());
        const std::int64_t copying = addCopies();
        addTime("total", translated("Time with the copies"), copying + schedule.durationNs());
        return std::move(facts_);
    }

    Facts ofProgram() && {
        const ProgramTimeline timeline(trace_);
        addTime("time", translated("Time"), timeline.copyingNs + timeline.computingNs - timeline.bothNs);
        addTime("kernelTime", translated("Time in kernels"), timeline.computingNs);
        const auto calls = trace_.all<LibraryCall>();
        addTime("lastLibraryCall", translated("Last call of a library"), calls.empty() ? 0 : calls.back()->durationNs);
        const auto launches = trace_.all<Launch>();
        addTime("lastLaunch", translated("Last launch"), launches.empty() ? 0 : launches.back()->durationNs());
        addTime("pcieTime", translated("Time on PCIe"), timeline.copyingNs);
        addTime("overlap", translated("Time in both"), timeline.bothNs);
        add("launches", translated("Launches"), timeline.launches.size());
        add("children", translated("Launches by kernels"), std::ranges::count_if(timeline.depths, std::identity()));
        add("mostAtOnce", translated("Most kernels at once"), timeline.mostAtOnce);
        addTime("gap", translated("Gap between kernels"), timeline.gaps.oneByOne.medianNs);
        addTime("graphGap", translated("Gap in a graph"), timeline.gaps.inGraphs.medianNs);
        add("pagesIn", translated("Pages in"), timeline.demandedBytes[0], Bytes);
        add("pagesOut", translated("Pages out"), timeline.demandedBytes[1], Bytes);
        add("mistakes", translated("Mistakes"), std::ranges::count(timeline.findings, false, &Finding::isAdvice));
        add("exitCode", translated("Exit code"), trace_.program.value().exitCode);
        addCopies();
        return std::move(facts_);
    }

private:
    Fact& add(const char* id, const char* label, auto value, Fact::Unit unit = Fact::Unit::Count) {
        return facts_.emplace_back(Fact{id, label, static_cast<double>(value), unit});
    }

    void addTime(const char* id, const char* label, std::int64_t ns) {
        add(id, label, ns, Time).isModelled = trace_.origin == Origin::Simulated;
    }

    /// Returns their time.
    std::int64_t addCopies() {
        std::array<Copy, 2> sums;
        for (const Copy* copy : trace_.all<Copy>()) {
            if (copy->direction > Direction::DeviceToHost) continue;
            Copy& sum = sums[static_cast<std::size_t>(copy->direction)];
            sum.bytes += copy->bytes, sum.durationNs += copy->durationNs;
        }
        addTime("copyIn", translated("Copy in"), sums[0].durationNs);
        addTime("copyOut", translated("Copy out"), sums[1].durationNs);
        add("bytesIn", translated("Bytes in"), sums[0].bytes, Bytes);
        add("bytesOut", translated("Bytes out"), sums[1].bytes, Bytes);
        return sums[0].durationNs + sums[1].durationNs;
    }

    void addCounts(const Launch& launch, const Schedule& schedule) {
        const Counters all = CounterTables(launch.detail.value()).launch;
        std::int64_t constantAddresses = 0;
        for (const Total& total : launch.detail->totals)
            if (total.area == ConstantArea && launch.detail->sites[total.site].isAccess())
                constantAddresses += total.cost;

        const auto first = facts_.size();
        add("sectorsPerLoad", translated("Sectors a load"), ratioOf(all.globalLoadSectors, all.globalLoadRequests),
            Ratio);
        add("sectorsPerStore", translated("Sectors a store"), ratioOf(all.globalStoreSectors, all.globalStoreRequests),
            Ratio);
        add("globalLoadRequests", translated("Global loads"), all.globalLoadRequests);
        add("globalLoadSectors", translated("Sectors loaded"), all.globalLoadSectors);
        add("globalStoreRequests", translated("Global stores"), all.globalStoreRequests);
        add("globalStoreSectors", translated("Sectors stored"), all.globalStoreSectors);
        add("globalAtomicRequests", translated("Global atomics"), all.globalAtomicRequests);
        add("sharedRequests", translated("Shared requests"), all.sharedRequests());
        add("sharedBankConflicts", translated("Bank conflicts"), all.sharedBankConflicts);
        add("divergentBranches", translated("Divergent branches"), all.divergentBranches);
        add("activeLanes", translated("Active lanes"),
            ratioOf(all.threadInstructions, laneCount * all.warpInstructions), Share);
        add("barriers", translated("Barriers passed"), all.barriers);
        add("warpInstructions", translated("Warp instructions"), all.warpInstructions);
        add("flops", translated("Flops"), all.flops);
        add("tensorFlops", translated("Flops on tensor cores"), all.tensorFlops);
        add("localRequests", translated("Local requests"), all.localRequests);
        add("textureRequests", translated("Texture requests"), all.textureRequests);
        add("constantRequests", translated("Constant requests"), all.constantRequests);
        add("constantAddresses", translated("Constant addresses"), constantAddresses);
        const MemoryTraffic traffic(launch, trace_.device, schedule);
        add("l1HitRate", translated("L1 hits"), traffic.l1HitRate, Share).isModelled = true;
        add("l2HitRate", translated("L2 hits"), traffic.l2HitRate, Share).isModelled = true;
        for (Fact& fact : std::span(facts_).subspan(first)) fact.isCounter = true;
    }

    const Trace& trace_;
    Facts facts_;
};

/// Three significant digits, but every digit before the point.
std::string roundedText(double value) {
    if (!std::isfinite(value) || std::abs(value) >= 1e18) return fmt::format("{:.3g}", value);
    return std::abs(value) >= 99.95 ? grouped(std::llround(value)) : fmt::format("{:.3g}", value);
}

} // namespace

std::string Fact::text() const {
    switch (unit) {
    case Unit::Waves: return roundedText(roundedWaves(value));
    case Unit::Time: return timeText(value);
    case Unit::Bytes: return bytesText(std::llround(value));
    case Unit::Share: return fmt::format("{:.{}f}%", 100 * value, value != 0 && std::abs(value) < 0.01 ? 2 : 0);
    default: return roundedText(value);
    }
}

Facts factsOf(const Trace& trace) {
    if (trace.program) return FactList(trace).ofProgram();
    return trace.launch().blocks.empty() ? Facts() : factsOf(trace, Schedule(trace.launch(), trace.device));
}

Facts factsOf(const Trace& trace, const Schedule& schedule) { return FactList(trace).ofLaunch(schedule); }

Facts factsOf(const DeviceInfo& device) {
    return {
        {"sms", translated("SMs"), static_cast<double>(device.smCount)},
        {"threadsPerSm", translated("Threads an SM"), static_cast<double>(device.threadsPerSm)},
        {"sharedPerSm", translated("Shared memory an SM"), static_cast<double>(device.sharedPerSm), Fact::Unit::Bytes},
        {"l2Bytes", translated("L2 cache"), static_cast<double>(device.l2Bytes), Fact::Unit::Bytes},
        {"simulated", translated("Simulated"), device.isPreset() ? 1.0 : 0.0}};
}

const Fact* findFact(const Facts& facts, std::string_view id) {
    const auto found = std::ranges::find(facts, id, &Fact::id);
    return found == facts.end() ? nullptr : &*found;
}

} // namespace gg
