#include "core/analysis/workload.h"

#include "core/analysis/counters.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/device/memory_model.h"

#include <cmath>

namespace gg {

Workload::Workload(const Launch& launch, const DeviceInfo& device, const Schedule& schedule)
    : shapes(accessShapesOf(launch)), traffic(launch, device, schedule), machine(machineCountsOf(launch)),
      launch_(launch), device_(device), schedule_(schedule),
      load_{.l2Bytes = static_cast<double>(traffic.l2), .dramBytes = static_cast<double>(traffic.dram)} {
    const Detail& detail = launch.detail.value();
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        if (!machine) load_.instructions += static_cast<double>(total.count * site.instructions);
        // Where floats take a second cycle, there is at least one such instruction for every two flops.
        load_.instructions += static_cast<double>(total.count * site.flops * (model::floatInterval(device) - 1)) / 2;
        load_.tensorCycles +=
            model::tensorCycles(device, static_cast<double>(total.lanes * site.tensorFlops), site.tensorBits);
        // What ptxas merges into one access takes one turn.
        if (!machine && site.isAccess() && total.area == SharedArea && site.wideOffset == 0)
            load_.wavefronts += static_cast<double>(total.cost);
    }
    if (machine) {
        const Counters& all = machine->all;
        load_.instructions += static_cast<double>(all.warpInstructions);
        load_.wavefronts += static_cast<double>(all.sharedLoadWavefronts + all.sharedStoreWavefronts +
                                                all.sharedAtomicWavefronts + all.localRequests);
    }
    for (const auto& [accesses, shape] : shapes) {
        if (accesses.area < OtherGlobalArea) continue;
        const double lines = static_cast<double>(shape.total.count) * shape.linesPerRequest;
        load_.wavefronts += lines;
        if (accesses.kind != Site::Kind::Load) load_.l2Writes += lines;
    }
}

std::array<double, 5> Workload::busyNs(const Load& load) const {
    const double sms = std::max(schedule_.smsUsed(), 1);
    const double nsPerCycle = 1000.0 / std::max(device_.clockMhz, 1);
    const double l2BytesPerCycle = std::min(model::linkBytesPerCycle * sms, model::l2BytesPerSmCycle * device_.smCount);
    return {nsPerCycle * load.instructions / (model::schedulers * sms),
            nsPerCycle * load.wavefronts * model::wavefrontInterval(device_) / sms,
            nsPerCycle *
                std::max(load.l2Bytes / l2BytesPerCycle, load.l2Writes * model::l2WriteInterval / device_.smCount),
            load.dramBytes / (model::memoryEfficiency * std::max(device_.memoryGbPerSecond, 1.0)),
            nsPerCycle * load.tensorCycles / (model::schedulers * sms)};
}

double Workload::savingOf(const Load& less) const {
    const Load after{load_.instructions - less.instructions, load_.wavefronts - less.wavefronts,
                     load_.l2Bytes - less.l2Bytes,           load_.l2Writes - less.l2Writes,
                     load_.dramBytes - less.dramBytes,       load_.tensorCycles};
    const double busy = std::ranges::max(busyNs(load_));
    const double duration = std::max({static_cast<double>(schedule_.durationNs()), busy, 1.0});
    return (busy - std::ranges::max(busyNs(after))) / duration;
}

std::optional<int> Workload::lineOfQueuedAtomics() const {
    // Only a few blocks' addresses are known. If the others agree with them, the turns add up to the whole time.
    const auto fillsTime = [&](std::int64_t turns) {
        const double ns = static_cast<double>(turns) * model::atomicInterval * 1000 / std::max(device_.clockMhz, 1);
        const double share = ns / std::max(static_cast<double>(schedule_.durationNs()), 1.0);
        return share > 0.35 && share < 1.6; // On an H200, sums of floats take over twice the model's time.
    };
    for (const auto& [accesses, shape] : shapes)
        if (shape.isOneCounter && accesses.area >= OtherGlobalArea &&
            (fillsTime(shape.total.lanes) || fillsTime(shape.total.count))) // The compiler may combine a warp's lanes.
            return accesses.line;
    return std::nullopt;
}

std::string Workload::boundText() const {
    const auto busy = busyNs(load_);
    const auto* busiest = std::ranges::max_element(busy);
    const double share = std::min(1.0, *busiest / std::max(static_cast<double>(schedule_.durationNs()), 1.0));
    if (share < 0.5 && launch_.pagingNs > schedule_.durationNs() / 2)
        return translated("It spends most of its time waiting for pages of managed memory to cross PCIe. "
                          "cudaMemPrefetchAsync would bring them before it starts.");
    if (const auto line = lineOfQueuedAtomics(); line && share < 0.5)
        return i18n("By the model, it is bound by the atomics on {}, which all go to one element and must take turns. "
                    "Combining the values within each block first would leave fewer.",
                    lineText(*line));
    if (share < 0.5 && schedule_.blockCount() < schedule_.capacity())
        return translated("By the model, its time is mostly waiting, because the launch is too small to fill the GPU.");
    if (share < 0.5)
        return translated("By the model, no part of the GPU is busy for even half of the time. It is bound by latency: "
                          "starting blocks, and waiting for loads and barriers.");
    constexpr std::array parts{forTranslation("how fast the SMs issue instructions"),
                               forTranslation("the bandwidth of shared memory and L1"),
                               forTranslation("the bandwidth of L2"), forTranslation("the bandwidth of global memory"),
                               forTranslation("the speed of the tensor cores")};
    return i18n("By the model, it is bound by {}, which accounts for {:.0f}% of its time.",
                translated(parts.at(busiest - busy.begin())), 100 * share);
}

} // namespace gg
