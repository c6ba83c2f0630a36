#include "core/analysis/advice.h"

#include "core/analysis/counters.h"
#include "core/analysis/memory_advice.h"
#include "core/analysis/narration.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/device/memory_model.h"

namespace gg {
namespace {

using Findings = std::vector<Finding>;

void adviseOnDivergence(const Detail& detail, const Counters& counters, const Shape& shape, const Workload& workload,
                        Findings& findings) {
    // Lanes that a partial warp lacks are idle for another reason.
    const double idle = 1 - ratioOf(counters.threadInstructions, counters.warpInstructions) /
                                ratioOf(shape.block.volume(), shape.warpsPerBlock());
    const std::int64_t warps = shape.grid.volume() * shape.warpsPerBlock();
    const Total* worst = nullptr;
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        // A bounds check parts only the warps at the data's edge.
        const bool isRare = site.exits ? total.cost <= std::max<std::int64_t>(1, warps / 2) : 4 * total.cost < warps;
        // Every warp issues what ptxas has predicated, so nothing would be gained if its lanes agreed.
        const bool isKept = !workload.machine || workload.machine->isKept[total.site];
        if (site.kind == Site::Kind::Branch && isKept && !isRare && (!worst || total.cost > worst->cost))
            worst = &total;
    }
    if (!worst || idle < 0.2) return;
    const int line = detail.sites[worst->site].line;
    const std::int64_t issued = (workload.machine ? workload.machine->all : counters).warpInstructions;
    findings.push_back(
        {FindingKind::Divergence, line,
         i18n("{}, a warp's lanes went both ways at one branch in {} of {}. Over the whole kernel, {:.0f}% of "
              "the lanes sit idle.",
              onLine(line), grouped(worst->cost), counted(worst->count, "visit"), 100 * idle),
         translated("Arrange the work so that the threads of a warp take the same path, as by giving them neighbouring "
                    "or similar items.") +
             (' ' + savingText(workload.savingOf({.instructions = idle * static_cast<double>(issued)})))});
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
                  grouped(schedule.capacity())),
             i18n("Launch a multiple of {}, and let each loop over its share of the work. By the model, that saves up "
                  "to {:.0f}% of the time.",
                  counted(schedule.capacity(), "block"), 100 * (1 - ratioOf(schedule.blockCount(), room)))});
    } else if (const auto left = schedule.countsAt(duration / 2).running;
               duration > 1e4 && schedule.countsAt(duration / 2).waiting == 0 && 8 * left < schedule.peakResident()) {
        findings.push_back({FindingKind::Tail, line,
                            i18n("Half way through, only {} of {} still {}. The GPU waits for the slowest, which "
                                 "takes {}.",
                                 grouped(left), counted(schedule.blockCount(), "block"),
                                 left == 1 ? translated("runs") : translated("run"), timeText(schedule.longestNs())),
                            translated("Split the longest blocks' work among more blocks. By the model, that saves up "
                                       "to half of the time.")});
    }
}

std::string occupancyFix(const Occupancy& occupancy, const DeviceInfo& device) {
    const std::string_view limiter = occupancy.limiters().back().id;
    if (limiter == "blocks")
        return i18n("Use blocks of at least {}.",
                    counted(roundUp(ceilDiv(device.threadsPerSm, device.blocksPerSm), laneCount), "thread"));
    if (limiter == "shared") return translated("Use less shared memory in a block, or more threads to share it.");
    if (limiter == "registers")
        return translated("Keep fewer values alive in each thread, or limit its registers with __launch_bounds__.");
    return translated("Choose a block size that divides the SM's room for threads, such as 256.");
}

void adviseOnOccupancy(const Schedule& schedule, const DeviceInfo& device, int line, Findings& findings) {
    const Occupancy& occupancy = schedule.occupancy();
    const double share = ratioOf(occupancy.warpsPerSm, device.warpsPerSm());
    const bool blocksAreSmall = occupancy.blocksPerSm == device.blocksPerSm;
    if (schedule.waveCount() == 1 || share > 0.5 || (share == 0.5 && !blocksAreSmall)) return;
    findings.push_back(
        {FindingKind::LowOccupancy, line,
         i18n("An SM holds {} of its {} warps, limited by {}, so fewer can run while others wait for "
              "memory.",
              occupancy.warpsPerSm, device.warpsPerSm(), limiterText(occupancy)),
         occupancyFix(occupancy, device) + ' ' +
             i18n("By the model, up to {:.3g} times as many warps could then hide each other's waiting.", 1 / share)});
}

} // namespace

Assessment assess(const Launch& launch, const DeviceInfo& device, const Schedule& schedule) {
    Assessment assessment{launch.findings};
    Findings& findings = assessment.findings;
    int firstLine = 0;
    if (const auto& detail = launch.detail) {
        const Counters counters = CounterTables(*detail).launch;
        const Workload workload(launch, device, schedule);
        std::ranges::move(memoryAdviceOn(launch, workload), std::back_inserter(findings));
        adviseOnDivergence(*detail, counters, launch.shape, workload, findings);
        assessment.bound = workload.boundText();
        assessment.machine = workload.machine;
        assessment.traffic = workload.traffic;
        firstLine = detail->listing.empty() ? 0 : detail->listing[0].line;
    }
    adviseOnTail(schedule, firstLine, findings);
    // The toy GPU's slots are a matter of choice, and say nothing about the kernel.
    if (!device.isToy()) adviseOnOccupancy(schedule, device, firstLine, findings);
    return assessment;
}

std::vector<Finding> adviceOnCopies(const Trace& program) {
    constexpr std::int64_t smallBytes = 64 << 10, fewestCopies = 16;
    struct Series {
        std::vector<std::int64_t> operations;
        std::int64_t bytes = 0, merged = 0;
        std::int64_t launchesBefore = -1;
    };
    std::map<std::pair<SourceLine, std::string>, Series> all;
    std::int64_t launches = 0;
    for (std::int64_t number = 0; number < std::ssize(program.operations); ++number) {
        const Operation& operation = program.operations[number];
        const auto* copy = std::get_if<Copy>(&operation.work);
        launches += copy ? 0 : 1;
        if (!copy || copy->direction > Direction::DeviceToHost || copy->bytes >= smallBytes ||
            operation.place.line == 0)
            continue;
        Series& series = all[{operation.place, copy->buffer}];
        series.operations.push_back(number);
        series.bytes += copy->bytes;
        // Copies with a launch between them may each be needed where they are.
        series.merged += std::exchange(series.launchesBefore, launches) == launches ? 0 : 1;
    }
    Findings findings;
    for (const auto& [key, series] : all) {
        const std::int64_t count = std::ssize(series.operations);
        if (count < fewestCopies * series.merged) continue;
        findings.push_back({.kind = FindingKind::SmallCopies,
                            .line = key.first.line,
                            .message = i18n("{}, the program copies {} in {} of about {}. Each copy takes some "
                                            "microseconds to start, however small it is.",
                                            onLine(key.first.line), key.second, counted(count, "piece"),
                                            bytesText(series.bytes / count)),
                            .fix = i18n("Merge them: keep the data in one array, and copy it with one call. By the "
                                        "model, that saves about {}.",
                                        timeText(static_cast<double>(count - series.merged) * model::copySetUpNs)),
                            .file = key.first.file,
                            .operations = {series.operations.front(), series.operations.back()}});
    }
    return findings;
}

} // namespace gg
