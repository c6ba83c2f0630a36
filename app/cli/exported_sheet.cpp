#include "app/cli/exported_sheet.h"

#include "app/cli/commands.h"
#include "app/figures/block_colours.h"
#include "app/figures/matrix_instruction.h"
#include "app/figures/steps/step_figures.h"
#include "app/figures/steps/step_place.h"
#include "app/figures/stops.h"
#include "app/handout/sight.h"
#include "core/base/text.h"
#include "core/capture/capture.h"
#include "core/trace/trace_file.h"

namespace gg::cli {
namespace {

double playheadAt(const std::string& text, std::int64_t startNs, std::int64_t lengthNs) {
    const auto durationNs = static_cast<double>(lengthNs);
    const std::map<std::string_view, double> units{
        {"%", durationNs / 100}, {"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const auto unit = units.find(trim(end));
    if (end == text.c_str() || unit == units.end())
        throw Refusal("--at takes a share such as 50%, a time such as 12us, or worst, not '{}'", text);
    const double timeNs = value * unit->second;
    if (!(timeNs >= 0 && timeNs <= durationNs * 1.000001))
        throw Refusal("--at {} is outside the launch, which took {}", text, timeText(durationNs));
    return static_cast<double>(startNs) + (text.ends_with("100%") ? durationNs : timeNs);
}

Sheet sheetOfProgram(const ExportCommand& command, const Trace& trace) {
    if (!trace.program) throw Refusal("the trace is of one launch; record a whole program with `gridglass capture`");
    if (command.launch) trace.launch(*command.launch); // Refuses one that is not there
    ProgramSight sight(trace);
    sight.view.picked = command.launch;
    return programSheet(sight.timeline, sight.view);
}

ViewState viewFor(const ExportCommand& command, const FigureKind* kind, const Run& run, std::int64_t lengthNs) {
    ViewState view;
    view.colouring = colouringNamed(command.colour);
    if (kind == &figures::timeline) view.timeline.rows = run.trace.device.smCount;
    if (command.select) {
        checkBlockIndex(*command.select, run.launch.shape.grid);
        view.selection = selectionOf(run, *command.select);
    }
    if (command.warp < 0 || command.warp >= run.launch.shape.warpsPerBlock())
        throw Refusal("there is no warp {}: a block has {}, counted from 0", command.warp,
                      run.launch.shape.warpsPerBlock());
    view.selection.warp = command.warp;
    if (kind && command.thread) {
        if (*command.thread < 0 || *command.thread >= run.launch.shape.block.volume())
            throw Refusal("there is no thread {}: a block has {}, counted from 0", *command.thread,
                          run.launch.shape.block.volume());
        view.selection.pickThread(*command.thread);
    }
    view.playheadNs = playheadAt(command.at == "worst" ? "50%" : command.at, 0, lengthNs);
    if (kind && kind->needsLanes) {
        if (!focusOf(run, view)) throw Refusal("cannot draw {}. {}", kind->id, whyNoFocus(run, view));
        const BlockRecord& block = run.launch.blocks[shownBlock(run, view)];
        if (command.at.ends_with('%')) view.playheadNs = playheadAt(command.at, block.startNs, block.durationNs());
    }
    if (kind == &figures::machine && command.line) {
        if (run.machine && !run.machine->byLine.contains(*command.line))
            throw Refusal("no machine instruction of line {} has run", *command.line);
        view.machine.line = *command.line;
    }
    if (kind == &figures::pictures && (!run.pictures() || run.pictures()->entries.empty()))
        throw Refusal("no buffer of this launch is a picture");
    if (kind == &figures::staircase && !run.trace.measurements)
        throw Refusal("the trace holds no measurements of its GPU; record it with `gridglass run --measure`");
    return view;
}

/// The kind of advice that a view is there to show. Without a kind, the view is the whole schedule.
FindingKind adviceShownBy(const FigureKind* kind) {
    if (kind == &figures::banks) return FindingKind::BankConflict;
    if (!kind || !kind->needsLanes) return FindingKind::Tail;
    return kind->stride == Stride::Steps ? FindingKind::Divergence : FindingKind::Uncoalesced;
}

/// `other` is the run that this one is compared with. Its advice gives the line if the run itself has none.
void seekWorst(const FigureKind* kind, const Run& run, const Run& other, ViewState& view) {
    if (kind == &figures::fragments) return seekProduct(run, view);
    Finding sought{adviceShownBy(kind)};
    for (const Run* advised : {&other, &run})
        if (const auto found = std::ranges::find(advised->findings, sought.kind, &Finding::kind);
            found != advised->findings.end() && advised->launch.kernel == run.launch.kernel)
            sought.line = found->line;
    seekEvidence(run, sought, view);
}

/// Values that the trace lacks come from running its launch on the simulator.
Trace withSteps(const Trace& whole, const ExportCommand& command, std::int64_t block) {
    Trace trace = launchOf(whole, command.launch.value_or(0));
    checkBlockIndex(block, trace.launch().shape.grid);
    if (trace.launch().steps.find(block)) return trace;
    if (whole.program && !trace.spec.captured)
        throw Refusal("the trace holds neither the steps nor the memory of that launch");
    fmt::print(stderr, "gridglass: {}\n",
               i18n("the trace does not hold the steps of block {}, so the simulator runs it now", block));
    KernelCache kernels;
    addSteps(trace, {&block, 1}, kernels);
    return trace;
}

std::int64_t steppedBlockOf(const ExportCommand& command, const Trace& trace) {
    const auto& recorded = trace.launch(command.launch.value_or(0)).steps.blocks;
    return command.select.value_or(recorded.empty() ? 0 : recorded.front()->block);
}

Sheet sheetOfSteps(const ExportCommand& command, const Trace& whole) {
    const std::int64_t block = steppedBlockOf(command, whole);
    const Trace trace = withSteps(whole, command, block);
    auto [stepped, view] = SteppedSight(trace.launch().steps, block);
    const steps::Replay& replay = stepped->block->replay;
    const StepFigureKind* kind = figures::stepFigureNamed(command.view);
    if (kind == &figures::origin && command.element.empty()) throw Refusal("the view origin needs an --element");
    if (!command.at.empty() && !command.at.ends_with('%'))
        throw Refusal("for a view of values, --at takes a share such as 50%");

    const steps::Time last = replay.timeline.length() - 1;
    view.position = std::min(
        steps::Position{std::llround(playheadAt(command.at.empty() ? "100%" : command.at, 0, last))}, endOf(replay));
    goToPlace(replay, {command.line.value_or(0), command.pass, command.thread, command.element}, view);
    Sheet sheet = stepSheet(stepped, kind, view, trace.launch().kernel);
    sheet.annotate(trace.spec);
    return sheet;
}

Sheet sheetOf(ExportCommand command, const Trace& trace) {
    const bool compares = !command.against.empty();
    std::string id = command.view;
    if (id.empty()) id = compares ? "timeline" : "schedule";
    checkViewName(id);
    const FigureKind* kind = figures::named(id);
    if (compares && (!kind || !kind->canBeCompared()))
        throw Refusal("--against takes a view of one figure, such as timeline, and not {}", id);
    if (id == "program") return sheetOfProgram(command, trace);
    if (figures::isOfSteps(id)) return sheetOfSteps(command, trace);
    const bool followsBlock = kind && kind->needsValues;
    const bool isAtBlock = followsBlock && command.at.empty();
    if (command.at.empty()) command.at = "50%";
    if (followsBlock && !command.select)
        command.select = firstShownBlock(trace.launch(command.launch.value_or(0)).shape.grid);

    const SharedRun run = std::make_shared<Run>(kind == &figures::pictures || followsBlock
                                                    ? withSteps(trace, command, steppedBlockOf(command, trace))
                                                    : launchOf(trace, command.launch.value_or(0)));
    const SharedRun earlier =
        compares ? std::make_shared<Run>(launchOf(openTrace(command.against), command.launch.value_or(0))) : run;
    ViewState view = viewFor(command, kind, *run, std::max(run->schedule.durationNs(), earlier->schedule.durationNs()));
    if (command.at == "worst") seekWorst(kind, *run, *earlier, view);
    if (isAtBlock) view.playheadNs = run->launch.blocks[shownBlock(*run, view)].middleNs();
    return compares ? comparisonSheet(earlier, run, *kind, view) : runSheet(run, kind, view);
}

} // namespace

Sheet sheetOfViews(ExportCommand command, const Trace& trace) {
    const auto ids = splitList(command.view);
    if (ids.size() <= 1) return sheetOf(command, trace);
    if (std::ranges::count(ids, "") > 0 || ids.size() > viewNames().size())
        throw Refusal("--view takes a few names with one comma between each two, as in grid,gpu");
    if (command.at.empty() && std::ranges::count(ids, figures::joined.id) > 0) command.at = "50%"; // One time for all
    const auto followsBlock = [](const std::string& id) {
        return figures::named(id) && figures::named(id)->needsValues;
    };
    if (!command.select && std::ranges::any_of(ids, followsBlock)) // And one block
        command.select = firstShownBlock(trace.launch(command.launch.value_or(0)).shape.grid);
    std::vector<Sheet> sheets;
    for (const std::string& id : ids) {
        command.view = id;
        sheets.push_back(sheetOf(command, trace));
    }
    return combinedSheet(sheets);
}

} // namespace gg::cli
