#include "app/figures/hierarchy/hierarchy_facts.h"

#include "app/figures/occupancy_text.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// Gives a text such as "24 of 228 KiB".
QString shareText(std::int64_t usedBytes, std::int64_t allBytes) {
    return qi18n("{:.4g} of {} KiB", std::round(static_cast<double>(usedBytes) / 102.4) / 10, allBytes / 1024);
}

QString hitText(double rate) { return qi18n("≈ {}% hits", qRound(100 * rate)); }

struct CopyTotal {
    std::int64_t bytes = 0, durationNs = 0;
};

CopyTotal copiesTowards(const Run& run, Direction direction) {
    CopyTotal total;
    for (const auto* copy : run.trace.all<Copy>()) {
        if (copy->direction != direction) continue;
        total.bytes += copy->bytes;
        total.durationNs += copy->durationNs;
    }
    return total;
}

std::int64_t bytesThroughL1(const MemoryTraffic& traffic) { return traffic.global + traffic.local + traffic.texture; }

} // namespace

HierarchyFacts::HierarchyFacts(const Scene& scene) {
    const Run& run = scene.run;
    const auto [waiting, running, done] = run.schedule.countsAt(scene.view.playheadNs);
    moved = ratioOf(2 * done + running, 2 * run.schedule.blockCount());
    describeSm(scene);
    describeDevice(run);
    describeTraffic(run);
    describeSteps(run);
    ofConstant.goesOut = false;

    for (const Run* any : {&run, scene.other}) {
        if (!any) continue;
        const CopyTotal in = copiesTowards(*any, Direction::HostToDevice);
        const CopyTotal out = copiesTowards(*any, Direction::DeviceToHost);
        longestNs = std::max({longestNs, any->schedule.durationNs(), in.durationNs, out.durationNs});
        mostBytes = std::max({mostBytes, in.bytes, out.bytes});
        if (const auto& it = any->traffic)
            mostBytes = std::max({mostBytes, it->shared, it->constant, bytesThroughL1(*it)});
    }

    if (!run.trace.measurements) return;
    const Measurements& found = *run.trace.measurements;
    for (const auto& [level, speed] : {std::pair{&host, found.pcie},
                                       {&global, found.global},
                                       {&l2, found.l2},
                                       {&l1, found.l1},
                                       {&shared, found.shared}}) {
        level->measured = qt(levelText(speed));
        level->tip += '\n' + qi18n("Measured") + ": " + level->measured;
    }
}

void HierarchyFacts::describeSm(const Scene& scene) {
    const Run& run = scene.run;
    const Schedule& schedule = run.schedule;
    const DeviceInfo& device = run.trace.device;
    sm = scene.view.selection.sm.value_or(
        *std::ranges::find_if(schedule.sms(), [&](int it) { return schedule.blocksRunOn(it) > 0; }));
    // An empty SM would say nothing about a launch that is over.
    const bool isOver = scene.view.playheadNs >= static_cast<double>(schedule.durationNs());
    residentBlocks = schedule.residentOn(sm, scene.view.playheadNs);
    while (isOver && !schedule.lane(sm, residentBlocks).empty()) ++residentBlocks;
    smRemark = isOver ? qi18n("at its fullest, {}", counted(residentBlocks, "block"))
                      : qt(counted(residentBlocks, "resident block"));

    const std::int64_t all = 4 * std::int64_t{device.registersPerSm};
    // A block whose warps have begun to leave holds less than its share.
    const std::int64_t used = std::min(all, 4 * schedule.occupancy().registersPerBlock * residentBlocks);
    registers = {
        .name = translated("Registers"),
        .size = shareText(used, all),
        .remarks = {qi18n("{} a thread", run.launch.resources.registers)},
        .tip = translated(
            "Each thread has registers of its own. The bar shows how much of the SM's the resident blocks take.\nA "
            "warp gets its registers in units of 256. The bytes moved are the operands of all PTX instructions, of "
            "which the GPU needs fewer."),
        .fullness = ratioOf(used, all)};
    if (run.traffic) registers.remarks << qi18n("≈ {} moved", bytesText(run.traffic->registers));

    const std::int64_t taken = std::min(device.sharedPerSm, schedule.occupancy().sharedPerBlock * residentBlocks);
    shared = {.name = translated("Shared memory"),
              .size = shareText(taken, device.sharedPerSm),
              .remarks = {takesOnlyReserve(run) ? translated("CUDA's reserve") : translated("seen by its block")},
              .tip = (translated("The threads of a block share it. The bar shows how much of the SM's the resident "
                                 "blocks take.") +
                      ('\n' + reserveText(run)))
                         .trimmed(),
              .fullness = ratioOf(taken, device.sharedPerSm)};
}

void HierarchyFacts::describeDevice(const Run& run) {
    const DeviceInfo& device = run.trace.device;
    host = {.name = translated("Host memory"),
            .remarks = {translated("seen by the CPU")},
            .tip = translated("Kernels get their data from here through copies.")};
    global = {.name = translated("Global memory"),
              .size = qt(bytesText(device.memoryBytes)),
              .remarks = {translated("seen by every thread")},
              .tip = translated("The GPU's own DRAM. It also backs local, constant and texture memory.")};
    l2 = {.name = translated("L2 cache"),
          .size = qt(bytesText(device.l2Bytes)),
          .remarks = {translated("for all SMs")},
          .tip = translated("All SMs share L2, and every access to global memory that misses L1 goes through it. It is "
                            "warm: the launch has run before.")};
    l1 = {.name = translated("L1 cache"),
          .size = device.l1Bytes > 0 ? qt(bytesText(device.l1Bytes)) : "",
          .tip = translated("The whole SM shares L1. It gets what shared memory leaves, and caches textures too. The "
                            "hit rate is modelled, and is of global loads.")};
    if (device.l1Bytes > 0) l1.remarks << translated("with shared");
    constant = {.name = translated("Constant cache"),
                .remarks = {qi18n("for {}", bytesText(device.constantBytes))},
                .tip = qi18n("Caches constant memory, which every thread can read. This kernel's variables take {} of "
                             "it.",
                             bytesText(run.launch.resources.constantBytes))};
    if (!run.traffic) return;
    l2.remarks.prepend(hitText(run.traffic->l2HitRate));
    if (run.counters->launch.globalLoadRequests > 0) l1.remarks << hitText(run.traffic->l1HitRate);
}

void HierarchyFacts::describeTraffic(const Run& run) {
    if (!run.traffic) return;
    const MemoryTraffic& traffic = *run.traffic;
    const Counters& counts = run.counters->launch;
    const auto flowOf = [](std::int64_t bytes, const QString& name, const QString& tip, const QString& sign = "") {
        return Flow{bytes,
                    {{bytes > 0 || !sign.isEmpty() ? sign + qt(bytesText(bytes)) : translated("none"), name}},
                    tip + ": " + qt(bytesText(bytes))};
    };
    pastL2 =
        flowOf(traffic.dram, translated("past a warm L2"), translated("What a warm L2 does not hold (modelled)"), "≈ ");
    pastL1 = flowOf(traffic.l2, translated("past L1"), translated("L1's misses and all stores (modelled)"), "≈ ");
    ofConstant = flowOf(traffic.constant, "", translated("Asked of constant memory (counted)"));
    ofShared = flowOf(traffic.shared, "", translated("Asked of shared memory (counted)"));
    ofShared.goesIn = counts.sharedRequests() > counts.sharedStoreRequests;
    ofShared.goesOut = counts.sharedRequests() > counts.sharedLoadRequests;
    ofShared.goesMostlyIn = counts.sharedLoadRequests >= counts.sharedStoreRequests;

    throughL1 = flowOf(traffic.global, translated("global"), translated("Whole sectors of global memory (counted)"));
    for (const Flow& more : {flowOf(traffic.local, translated("local"),
                                    translated("Whole sectors of local memory, without spills (counted)")),
                             flowOf(traffic.texture, translated("texture"),
                                    translated("Textures, at 4 bytes a fetch (modelled)"), "≈ ")}) {
        throughL1.tip += '\n' + more.tip;
        if (more.bytes > 0) throughL1.parts.push_back(more.parts.front());
    }
    // Spills do not show in the PTX, so they are not among the bytes that were counted.
    if (run.launch.resources.spillBytes > 0) throughL1.parts.push_back({translated("and spills"), "", true});
    throughL1.bytes = bytesThroughL1(traffic);
    for (Flow* flow : {&throughL1, &pastL1, &pastL2}) {
        flow->goesIn =
            counts.globalRequests() + counts.localRequests + counts.textureRequests > counts.globalStoreRequests;
        flow->goesOut = counts.globalRequests() + counts.localRequests > counts.globalLoadRequests;
        flow->goesMostlyIn = counts.globalLoadSectors + counts.textureRequests >= counts.globalStoreSectors;
    }
}

void HierarchyFacts::describeSteps(const Run& run) {
    const QString origin = run.trace.origin == Origin::Measured ? translated("Measured") : translated("Modelled");
    const auto copyStep = [&](Flow& flow, Direction direction, const QString& name) {
        const auto [bytes, durationNs] = copiesTowards(run, direction);
        const bool isKnown = run.trace.operations.size() > 1 || run.trace.operations[0].place.line == 0;
        flow = {bytes,
                {{bytes > 0 ? qt(bytesText(bytes))
                  : isKnown ? translated("nothing")
                            : translated("not shown")}},
                isKnown ? qi18n("{} over PCIe: {}", name, bytesText(bytes))
                        : translated("A program makes its copies apart from its launches."),
                direction == Direction::HostToDevice,
                direction == Direction::DeviceToHost};
        return Step{name,
                    origin + translated(", with pinned host memory. Every buffer is copied in, and those that the "
                                        "kernel can write are copied out."),
                    durationNs};
    };
    steps = {copyStep(copyIn, Direction::HostToDevice, translated("Copy in")),
             {translated("Launch"),
              origin + translated(" from the first block's start to the last block's end, with warm caches."),
              run.schedule.durationNs()},
             copyStep(copyOut, Direction::DeviceToHost, translated("Copy out"))};
}

} // namespace gg
