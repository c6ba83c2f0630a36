#include "app/figures/figures.h"

#include "app/figures/focus.h"
#include "app/figures/stops.h"
#include "core/base/text.h"
#include "core/device/memory_model.h"

namespace gg {
namespace {

QString gridNote(const Run& run, const ViewState&) {
    const Shape& shape = run.launch.shape;
    const std::string blocks = shape.grid.dimensions() == 1 ? counted(run.schedule.blockCount(), "block")
                                                            : i18n("{} blocks", sizeText(shape.grid));
    return shape.hasClusters() ? qi18n("{}, in clusters of {}", blocks, sizeText(shape.cluster)) : qt(blocks);
}

QString gpuNote(const Run& run, const ViewState&) {
    if (run.trace.device.isToy())
        return qi18n("made up, with {} · {} on each", counted(run.trace.device.smCount, "SM"),
                     counted(run.schedule.occupancy().blocksPerSm, "slot"));
    return run.isSmall() ? translated("the SMs that get a block")
                         : translated("a tile for each SM, a cell for each slot");
}

QString threadsNote(const Run&, const ViewState&) { return translated("values from the simulator"); }

QString joinedNote(const Run& run, const ViewState&) {
    if (run.trace.device.isToy()) return translated("the GPU and its times are made up");
    return run.trace.origin == Origin::Measured ? translated("times are measured · values from the simulator")
                                                : translated("times are modelled");
}

QString timelineNote(const Run& run, const ViewState& view) {
    const QString step = run.trace.origin == Origin::Simulated
                             ? translated("modelled times")
                             : qi18n("timer step {}", timeText(run.launch.probes.timerStepNs));
    return view.selection.block ? blockSummary(run, *view.selection.block) + " · " + step : step;
}

QString hierarchyNote(const Run&, const ViewState& view) { return qi18n("at {}", timeText(view.playheadNs)); }

QString occupancyNote(const Run& run, const ViewState&) {
    return qi18n("{} of {} warps", run.schedule.occupancy().warpsPerSm, run.trace.device.warpsPerSm());
}

QString deviceNote(const Run& run, const ViewState&) {
    if (run.trace.device.isToy()) return translated("made up");
    return run.trace.device.isPreset() ? translated("from published figures") : translated("as its driver reports it");
}

QString warpNote(const Run& run, const ViewState& view) {
    const auto focus = focusOf(run, view);
    return focus ? qi18n("warp {} of block {}", focus->warp,
                         indexText(run.launch.shape.grid.indexAt(shownBlock(run, view)), run.launch.shape.grid))
                 : "";
}

QString latencyNote(const Run& run, const ViewState& view) {
    const BlockStory* story = run.story(shownBlock(run, view));
    if (!story) return translated("modelled");
    double issuing = 0;
    for (const auto& warp : story->smTimes)
        for (const auto& step : warp)
            issuing += std::max(0.0, std::min<double>(step.issued, story->cycles()) - step.issue);
    return qi18n("modelled · {} on SM {} · its schedulers issue {:.0f}% of the time",
                 counted(std::ssize(story->smTimes), "warp"), run.launch.blocks[story->block.block].sm,
                 100 * issuing / model::schedulers / story->cycles());
}

QString sourceNote(const Run& run, const ViewState&) {
    return run.machine ? translated("the whole launch · PTX → machine code")
                       : translated("the whole launch, counted on the PTX");
}
QString machineNote(const Run&, const ViewState&) { return translated("the whole launch · PTX → machine code"); }
QString dataNote(const Run&, const ViewState&) { return translated("after the launch"); }
QString picturesNote(const Run&, const ViewState&) { return translated("pixels from the simulator"); }

QString requestsNote(const Run&, const ViewState&) {
    return translated("the warp's, in order · their times are modelled");
}
QString staircaseNote(const Run& run, const ViewState&) { return run.trace.measurements ? translated("measured") : ""; }
QString rooflineNote(const Run& run, const ViewState&) {
    if (run.trace.device.isToy()) return translated("made-up roofs · ≈ modelled bytes");
    return qi18n("{} roofs · ≈ modelled bytes",
                 run.trace.measurements ? translated("measured") : translated("published"));
}

QString placementNote(const Run&, const ViewState&) { return qi18n("the SM of each block"); }

QString calculatorNote(const Run&, const ViewState&) { return qi18n("calculated"); }

constexpr FigureKind chartKind(const char* id, const char* title, decltype(FigureKind::note) note,
                               decltype(FigureKind::draw) draw) noexcept {
    return {.id = id, .englishTitle = title, .draw = draw, .note = note, .exportSize = {900, 560}, .isChart = true};
}

template <Stride By> void step(const Run& run, ViewState& view, int notches) {
    view.playheadNs = nextStop(run, view, By, notches > 0 ? -1 : 1);
}

void zoomCycles(const Run& run, ViewState& view, int notches) {
    if (const BlockStory* story = run.story(shownBlock(run, view)))
        view.cyclesShown = std::max(50.0, std::min(view.cyclesShown, story->cycles()) * std::pow(1.4, -notches));
}

void scrollSource(const Run& run, ViewState& view, int notches) {
    const int lines = run.sourceLineCount() > 0 || !run.launch.detail
                          ? run.sourceLineCount()
                          : static_cast<int>(run.launch.detail->listing.size());
    view.sourceScroll = std::clamp(view.sourceScroll - 3 * notches, -lines, lines);
}

void scrollMachineCode(const Run& run, ViewState& view, int notches) {
    const int rows = run.launch.machineCode ? static_cast<int>(run.launch.machineCode->instructions.size()) : 0;
    view.machine.scroll = std::clamp(view.machine.scroll - 3 * notches, -rows, rows);
}

void zoomData(const Run&, ViewState& view, int notches) {
    view.data.zoom = std::clamp(view.data.zoom * std::pow(1.3, notches), 0.25, 8.0);
}

} // namespace

namespace figures {
using enum Stride;

const FigureKind threads{.id = "threads",
                         .englishTitle = forTranslation("Threads and their data"),
                         .draw = threadsFigure,
                         .note = threadsNote,
                         .exportSize = {1100, 660},
                         .needsValues = true};
const FigureKind joined{.id = "joined",
                        .englishTitle = forTranslation("The grid, the GPU and the data"),
                        .draw = joinedFigure,
                        .note = joinedNote,
                        .exportSize = {1200, 840},
                        .stride = Blocks,
                        .needsValues = true};
const FigureKind grid{"grid", forTranslation("Grid"), gridFigure, gridNote, {820, 860}, Blocks};
const FigureKind gpu{"gpu", forTranslation("GPU"), gpuFigure, gpuNote, {900, 800}, Blocks};
const FigureKind timeline{"timeline", forTranslation("Timeline"), timelineFigure, timelineNote, {1400, 800}, Blocks};
const FigureKind resident{"timeline", forTranslation("Resident blocks over time"), residentFigure};
const FigureKind hierarchy{"hierarchy", forTranslation("Memory hierarchy"), hierarchyFigure, hierarchyNote, {1100, 620},
                           Blocks};
const FigureKind placement{"placement", forTranslation("Placement"), placementFigure, placementNote, {1100, 620}};
const FigureKind occupancy{
    "occupancy", forTranslation("Blocks that fit on one SM"), occupancyFigure, occupancyNote, {640, 300}};
const FigureKind device{"device", forTranslation("Device"), deviceFigure, deviceNote, {1200, 720}};
const FigureKind warps{"warps", forTranslation("Lanes"), warpsFigure, warpNote, {1000, 720}, Steps, true, step<Steps>};
const FigureKind latency{
    "latency", forTranslation("Latency hiding"), latencyFigure, latencyNote, {1400, 640}, Steps, true, zoomCycles};
const FigureKind source{"source",    forTranslation("Source"), sourceFigure, sourceNote, {1400, 720}, Steps, true,
                        scrollSource};
const FigureKind machine{
    "machine", forTranslation("Machine code"), machineFigure, machineNote, {1400, 720}, {}, true, scrollMachineCode};
const FigureKind coalescing{
    "coalescing", forTranslation("Coalescing"), coalescingFigure, warpNote, {900, 440}, Requests, true, step<Requests>};
const FigureKind banks{"banks", forTranslation("Banks"), banksFigure, warpNote, {900, 520}, Requests,
                       true,    step<Requests>};
const FigureKind fragments{
    "fragments", forTranslation("Fragments"), fragmentsFigure, warpNote, {1100, 520}, Steps, true, step<Steps>};
const FigureKind data{"data", forTranslation("Data"), dataFigure, dataNote, {820, 900}, Requests, true, zoomData};
const FigureKind pictures{"pictures", forTranslation("Pictures"), picturesFigure, picturesNote, {1100, 560}, Blocks};
const FigureKind requests{
    "requests", forTranslation("Requests"), requestsFigure, requestsNote, {1200, 240}, Requests, true, step<Requests>};

const FigureKind staircase = chartKind("staircase", forTranslation("Latency"), staircaseNote, staircaseChart);
const FigureKind roofline = chartKind("roofline", forTranslation("Roofline"), rooflineNote, rooflineChart);
const FigureKind occupancyByBlock =
    chartKind("occupancy-block", forTranslation("By block size"), calculatorNote, occupancyByBlockChart);
const FigureKind occupancyByRegisters =
    chartKind("occupancy-registers", forTranslation("By registers"), calculatorNote, occupancyByRegistersChart);
const FigureKind occupancyByShared =
    chartKind("occupancy-shared", forTranslation("By shared memory"), calculatorNote, occupancyBySharedChart);

const FigureKind* named(std::string_view id) {
    const auto* found = std::ranges::find(all, id, &FigureKind::id);
    return found == all.end() ? nullptr : *found;
}

} // namespace figures

bool FigureKind::readsSteps() const { return needsValues || this == &figures::pictures; }

bool FigureKind::drawsBlocksAlone() const {
    using namespace figures;
    return std::ranges::count(std::array{&grid, &gpu, &timeline, &resident, &placement}, this) > 0;
}

} // namespace gg
