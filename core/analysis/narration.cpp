#include "core/analysis/narration.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gg {
namespace {

std::string roomSentence(const Shape& shape, const Schedule& schedule) {
    const auto blocks = schedule.blockCount();
    const auto sms = std::ssize(schedule.sms());
    const std::string room =
        shape.hasClusters()
            ? fmt::format("{} × {} = {}", counted(schedule.capacity() / shape.cluster.volume(), "cluster"),
                          shape.cluster.volume(), grouped(schedule.capacity()))
            : fmt::format("{} × {} = {}", schedule.occupancy().blocksPerSm, sms, grouped(schedule.capacity()));
    if (blocks > schedule.capacity()) {
        const double waves = roundedWaves(schedule.waves());
        return i18n("{} blocks, but room for only {} at a time. That is {:.{}f} waves.", grouped(blocks), room, waves,
                    waves < 100 ? 2 : 0);
    }
    const auto idle = sms - schedule.smsUsed();
    return i18n("{} and room for {}: one wave.{}", counted(blocks, "block"), room,
                idle > 0 ? i18n(" {} of the {} SMs got no block.", idle, sms) : "");
}

std::string clusterSentence(const Shape& shape, const Schedule& schedule) {
    if (!shape.hasClusters()) return "";
    std::string sentence = i18n("They form {} of {}, whose blocks run at the same time in one GPC, a group of SMs.",
                                counted(shape.clusterGrid().volume(), "cluster"), sizeText(shape.cluster));
    const auto unfit = schedule.occupancy().blocksPerSm * std::ssize(schedule.sms()) - schedule.capacity();
    if (unfit <= 0 || schedule.waveCount() == 1) return sentence;
    return sentence + ' ' + i18n("Without clusters, {} more would fit.", grouped(unfit));
}

std::string paceSentence(const Launch& launch, const Schedule& schedule) {
    if (schedule.blockCount() <= schedule.capacity()) return "";
    if (!schedule.fillsGpu())
        return i18n(
            "Yet at most {} were seen running at once: these blocks end about as fast as the GPU can start new ones.",
            grouped(schedule.peakResident()));
    if (launch.shape.hasClusters()) return translated("A cluster starts once a GPC has room for all of its blocks.");
    const auto tailNs = schedule.durationNs() - schedule.lastStartNs();
    if (const double tail = ratioOf(tailNs, std::max<std::int64_t>(launch.durationNs(), 1)); tail >= 0.15)
        return i18n("A block starts as soon as a slot is free. For the last {:.0f}% of the time none is left to "
                    "start, and the GPU drains.",
                    100 * tail);
    return translated("The waves overlap: a block starts as soon as a slot is free.");
}

std::string lengthSentence(const Launch& launch, const Schedule& schedule) {

    const int sm = launch.blocks[0].sm;
    if (schedule.blockCount() == 1) return i18n("It ran on SM {} for {}.", sm, timeText(schedule.longestNs()));
    if (timeText(schedule.shortestNs()) == timeText(schedule.longestNs()))
        return i18n("Each block took {}. Block 0 ran on SM {}; CUDA promises no order or place.",
                    timeText(schedule.longestNs()), sm);
    return i18n("Blocks took {} to {}. Block 0 ran on SM {}; CUDA promises no order or place.",
                timeText(schedule.shortestNs()), timeText(schedule.longestNs()), sm);
}

std::string partialWarpSentence(const Shape& shape) {
    const auto idle = shape.warpsPerBlock() * threadsPerWarp - shape.block.volume();
    if (idle == 0) return "";
    return i18n("With {} a block, {} of its last warp's 32 lanes {} unused.", counted(shape.block.volume(), "thread"),
                idle, idle == 1 ? translated("is") : translated("are"));
}

std::string overflowSentence(const Schedule& schedule) {
    if (schedule.slotsPerSm() == schedule.occupancy().blocksPerSm) return "";
    return i18n("At times an SM held {} blocks: a warp that ends frees its place before its block does.",
                schedule.slotsPerSm());
}

std::string movedSentence(const Launch& launch) {
    const auto moved =
        std::ranges::count_if(launch.blocks, [](const BlockRecord& block) { return block.sm != block.exitSm; });
    return moved == 0
               ? ""
               : i18n("Preemption moved {} to another SM; each is drawn where it started.", counted(moved, "block"));
}

} // namespace

std::vector<std::string> narrate(const Launch& launch, const Schedule& schedule) {
    std::vector sentences{roomSentence(launch.shape, schedule),
                          clusterSentence(launch.shape, schedule),
                          paceSentence(launch, schedule),
                          lengthSentence(launch, schedule),
                          partialWarpSentence(launch.shape),
                          overflowSentence(schedule),
                          movedSentence(launch)};
    std::erase(sentences, "");
    return sentences;
}

std::string verdictText(const Verdict& verdict) {
    if (verdict.wrong == 0) return i18n("{} is right: {}.", verdict.buffer, counted(verdict.elements, "element"));
    return i18n("{0} is wrong in {1} of {2}. {0}[{3}] is {4}, not {5}.", verdict.buffer, grouped(verdict.wrong),
                counted(verdict.elements, "element"), verdict.firstWrong, verdict.got, verdict.expected);
}

std::string provenanceText(const Trace& trace) {
    if (trace.origin == Origin::Measured) return i18n("Measured on {}", trace.device.name);
    return trace.device.calibration ? i18n("Simulated on {}, as calibrated", trace.device.name)
                                    : i18n("Simulated on {}", trace.device.name);
}

std::string placementText(double share) {
    if (share == 1) return translated("Every block ran on the same SM in both.");
    return i18n("{:.0f}% of the blocks ran on another SM.",
                std::clamp(100 * (1 - share), 1.0, share > 0 ? 99.0 : 100.0));
}

std::string methodText(const Trace& trace, const Launch& launch) {
    const DeviceInfo& device = trace.device;
    const char* results = launch.sampledBlocks > 0 ? translated("Only a sample of the blocks ran.")
                                                   : translated("Results are computed from the PTX.");
    if (device.isToy()) return i18n("{} The toy GPU and its times are made up.", results);
    if (trace.origin == Origin::Simulated)
        return i18n("{} Placement and times are modelled{}.{}", results,
                    device.major == 9 ? "" : translated(", and the model was checked only on Hopper GPUs"),
                    device.compiledArchitecture() == device.architecture()
                        ? ""
                        : i18n(" CUDA 13 cannot compile for this GPU, so the code is sm_{}'s and the "
                               "register count is an estimate.",
                               device.compiledArchitecture()));
    const ProbeReport& probes = launch.probes;
    if (probes.plainNs == 0)
        return i18n("Timer step {}. It ran once, within its program, so the caches were as that left them.",
                    timeText(probes.timerStepNs));
    return i18n("Timer step {}{}. Probes cost {:.2f}×: {} against {} without, by CUDA events.",
                timeText(probes.timerStepNs), probes.usedCycles ? translated(", refined with SM cycles") : "",
                probes.cost(), timeText(probes.probedNs), timeText(probes.plainNs));
}

std::string caveatText(const Launch& launch) {
    if (launch.sampledBlocks > 0)
        return i18n("Estimated from a sample: {} of {} blocks ran, so there is no result.",
                    grouped(launch.sampledBlocks), grouped(launch.shape.grid.volume()));
    const ProbeReport& probes = launch.probes;
    if (probes.probedBlocksPerSm != probes.plainBlocksPerSm)
        return i18n("With probes an SM holds {}, not {}, so this schedule differs from the plain kernel's.",
                    counted(probes.probedBlocksPerSm, "block"), probes.plainBlocksPerSm);
    if (probes.addedSpillBytes > 0)
        return i18n("To keep its occupancy, the probed kernel spills {} more to local memory.",
                    bytesText(probes.addedSpillBytes));
    return "";
}

std::string progressText(const Progress& progress) {
    std::string count = i18n("{} of {}", grouped(progress.done), counted(progress.total, "block"));
    if (progress.done == 0) return count;
    const double left = std::ceil(progress.secondsLeft());
    if (left < 100) return i18n("{}, {:.0f} s left", count, left);
    return left < 3 * 3600 ? i18n("{}, {:.0f} min left", count, left / 60)
                           : i18n("{}, {:.0f} hours left", count, left / 3600);
}

std::string levelText(const Measurements::Level& level) {
    const bool isLarge = level.gbPerSecond >= 999.5;
    return fmt::format("{} · {:.3g} {}B/s", timeText(level.latencyNs), level.gbPerSecond / (isLarge ? 1000 : 1),
                       isLarge ? 'T' : 'G');
}

std::string limiterText(const Occupancy& occupancy) {
    std::vector<std::string> labels;
    for (const auto& limit : occupancy.limiters()) labels.push_back(lowerCase(limit.label));
    const std::string last = labels.back();
    labels.pop_back();
    return labels.empty() ? last : join(labels) + translated(" and ") + last;
}

} // namespace gg
