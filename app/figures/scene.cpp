#include "app/figures/scene.h"

#include "core/analysis/gpcs.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/source_text.h"

namespace gg {
namespace {

const Launch& drawableLaunch(const Trace& trace) {
    const Launch& launch = trace.launch();
    if (launch.fault())
        throw Refusal("{} faulted, so there are no blocks to draw. {}", launch.kernel, launch.fault()->message);
    if (launch.blocks.empty()) throw Refusal("the blocks of this launch of {} were not kept", launch.kernel);
    return launch;
}

ShownGpu shownPartOf(const Launch& launch, const Schedule& schedule, const Trace& trace) {
    constexpr int fewSlots = 4, someSlots = 8;
    ShownGpu shown{schedule.sms(), schedule.slotsPerSm(), gpcsOf(launch, trace)};
    if (trace.device.isToy()) return shown;
    if (2 * std::int64_t{schedule.smsUsed()} <= std::ssize(shown.sms) || isSmallGrid(launch.shape.grid))
        std::erase_if(shown.sms, [&](int sm) { return schedule.blocksRunOn(sm) == 0; });
    const int keptEmpty = isSmallGrid(launch.shape.grid) ? (shown.slotCount <= fewSlots ? fewSlots : 1) : someSlots;
    shown.slotCount = std::max(schedule.slotsUsed(), std::min(shown.slotCount, keptEmpty));
    return shown;
}

Scope macrosOf(const LaunchSpec& spec) {
    Scope macros = evaluateVariables(spec).scope;
    std::erase_if(macros, [&](const auto& entry) { return !spec.variable(entry.first)->isMacro; });
    return macros;
}

} // namespace

QStringList linesOf(const std::string& text) {
    QStringList lines = qt(withLineFeeds(text)).remove('\r').replace('\t', "    ").split('\n');
    if (lines.endsWith("")) lines.removeLast();
    return lines;
}

Run::Run(Trace recorded)
    : trace(std::move(recorded)), launch(drawableLaunch(trace)), schedule(launch, trace.device),
      shown(shownPartOf(launch, schedule, trace)) {
    if (endingOf(source().name) != ".ptx") source_ = linesOf(source().text);
    analyse();
}

void Run::amend(const std::function<void(Launch&)>& change) {
    const std::scoped_lock lock(amending_);
    change(trace.launch());
    analyse();
}

void Run::analyse() {
    stories_.clear();
    Assessment assessment = assess(launch, trace.device, schedule);
    findings = std::move(assessment.findings);
    bound = std::move(assessment.bound);
    if (!launch.detail) return;
    counters.emplace(*launch.detail);
    widenings = wideningsOf(launch);
    machine = std::move(assessment.machine);
    traffic = assessment.traffic;
}

const BlockStory* Run::story(BlockId block) const {
    const BlockDetail* lanes = launch.detail ? launch.detail->find(block) : nullptr;
    const std::scoped_lock lock(telling_);
    return lanes ? &stories_.try_emplace(block, launch, *lanes, schedule, traffic.value()).first->second : nullptr;
}

void Run::setSteps(const steps::Steps& steps) {
    if (steps.outcomes != launch.steps.outcomes) pictures_.reset();
    if (steps.stage != launch.steps.stage) replay_.reset();
    trace.launch().steps = steps;
}

const PictureSet* Run::pictures() const {
    if (!launch.steps.stage || !launch.steps.outcomes) return nullptr;
    return pictures_ ? &*pictures_ : &pictures_.emplace(launch.steps);
}

std::span<const steps::Outcome> Run::outcomes() const {
    return launch.steps.outcomes ? std::span(*launch.steps.outcomes) : std::span<const steps::Outcome>();
}

const steps::Replay* Run::replay(BlockId block) const {
    const auto record = launch.steps.find(block);
    if (!record || std::ranges::count(launch.steps.stage->arrays, steps::Array::Space::Buffer, &steps::Array::space) !=
                       std::ssize(outcomes()))
        return nullptr;
    if (replay_ && replay_->block.block == block) return &*replay_;
    work_.reset();
    return &replay_.emplace(launch.steps.stage, record);
}

const ThreadWork* Run::work(const ViewState& view) const {
    const steps::Replay* steps = replay(shownBlock(*this, view));
    if (!steps) return nullptr;
    int thread = shownThread(*this, view);
    // A selected element stands for the thread that wrote it.
    if (const auto& element = view.selection.element; element && element->buffer < std::ssize(outcomes())) {
        const auto writes =
            steps->memory.writesAt(element->buffer, element->index * steps->looks[element->buffer].elementBytes);
        if (!writes.empty()) thread = steps->timeline.threadOf(writes.back().node());
    }
    return work_ && work_->thread == thread ? &*work_ : &work_.emplace(*steps, thread, macrosOf(trace.spec));
}

Selection selectionOf(const Run& run, BlockId block) { return {block, run.launch.blocks[block].sm}; }

BlockId shownBlock(const Run& run, const ViewState& view) {
    return view.selection.block.value_or(firstShownBlock(run.launch.shape.grid));
}

int shownThread(const Run& run, const ViewState& view) {
    const auto last = static_cast<int>(run.launch.shape.block.volume()) - 1;
    return std::clamp(view.selection.warp * laneCount + view.selection.lane, 0, last);
}

QString blockName(const Run& run, BlockId block) {
    return qi18n("Block {}", indexText(run.launch.shape.grid.indexAt(block), run.launch.shape.grid));
}

QString clusterName(const Shape& shape, BlockId block) {
    return qi18n("cluster {}", indexText(shape.clusterGrid().indexAt(shape.clusterOf(block)), shape.clusterGrid()));
}

QString blockSummary(const Run& run, BlockId block) {
    const BlockRecord& record = run.launch.blocks[block];
    return qi18n("{} · SM {} · {} to {}", blockName(run, block), record.sm, timeText(record.startNs),
                 timeText(record.endNs));
}

Hit blockHit(const Run& run, BlockId block) {
    const BlockRecord& record = run.launch.blocks[block];
    std::string tip = i18n("{}\nSM {}, slot {}, wave {}\n{} to {}: {}", blockName(run, block), record.sm,
                           run.schedule.slot(block), run.schedule.wave(block) + 1, timeText(record.startNs),
                           timeText(record.endNs), timeText(record.durationNs()));
    if (const Shape& shape = run.launch.shape; shape.hasClusters())
        tip += i18n("\nRank {} in {}", shape.rankOf(block), clusterName(shape, block));
    if (record.exitSm != record.sm) tip += i18n("\nPreempted, and ended on SM {}", record.exitSm);
    return {block, record.sm, qt(tip)};
}

Hit smHit(const Run& run, int sm, double timeNs) {
    return {std::nullopt, sm,
            qi18n("SM {}\n{} now, with room for {}\n{} in the whole launch", sm,
                  counted(run.schedule.residentOn(sm, timeNs), "block"), run.schedule.occupancy().blocksPerSm,
                  counted(run.schedule.blocksRunOn(sm), "block"))};
}

} // namespace gg
