#include "app/figures/scene.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace gg {
namespace {

const Launch& drawableLaunch(const Trace& trace, std::size_t index) {
    const Launch& launch = trace.launch(index);
    if (launch.fault())
        throw Refusal("{} faulted, so there are no blocks to draw. {}", launch.kernel, launch.fault()->message);
    return launch;
}

std::string nsText(std::int64_t ns) { return timeText(static_cast<double>(ns)); }

std::string blockName(const Run& run, BlockId block) {
    return "Block " + indexText(run.launch.shape.grid.indexAt(block), run.launch.shape.grid);
}

} // namespace

Run::Run(Trace recorded, std::size_t launchIndex)
    : trace(std::move(recorded)), launch(drawableLaunch(trace, launchIndex)), schedule(launch, trace.device) {}

Selection selectionOf(const Run& run, BlockId block) { return {block, run.launch.blocks[block].sm}; }

BlockId typicalBlock(const Run& run, double timeNs) {
    std::vector<BlockId> running;
    for (const int sm : run.schedule.sms())
        for (int slot = 0; slot < run.schedule.slotsPerSm(); ++slot)
            if (const auto block = run.schedule.blockAt(sm, slot, timeNs)) running.push_back(*block);
    return running.empty() ? 0 : running[running.size() * 3 / 10];
}

QString blockSummary(const Run& run, BlockId block) {
    const BlockRecord& record = run.launch.blocks[block];
    return qt(fmt::format("{} · SM {} · {} to {}", blockName(run, block), record.sm, nsText(record.startNs),
                          nsText(record.endNs)));
}

Hit blockHit(const Run& run, BlockId block) {
    const BlockRecord& record = run.launch.blocks[block];
    std::string tip = fmt::format("{}\nSM {}, slot {}, wave {}\n{} to {}: {}", blockName(run, block), record.sm,
                                  run.schedule.slot(block), run.schedule.wave(block) + 1, nsText(record.startNs),
                                  nsText(record.endNs), nsText(record.durationNs()));
    if (record.exitSm != record.sm) tip += fmt::format("\nPreempted, and ended on SM {}", record.exitSm);
    return {block, record.sm, qt(tip)};
}

Hit smHit(const Run& run, int sm, double timeNs) {
    return {std::nullopt, sm,
            qt(fmt::format("SM {}\n{} now, with room for {}\n{} in the whole launch", sm,
                           counted(run.schedule.residentOn(sm, timeNs), "block"), run.schedule.occupancy().blocksPerSm,
                           counted(run.schedule.blocksRunOn(sm), "block")))};
}

QString originText(const Trace& trace) { return trace.origin == Origin::Measured ? "Measured" : "Simulated"; }

} // namespace gg
