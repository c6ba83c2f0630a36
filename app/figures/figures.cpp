#include "app/figures/figures.h"

#include "app/figures/focus.h"
#include "core/base/text.h"
#include "core/device/memory_model.h"

namespace gg {
namespace {

QString gridNote(const Run& run, const ViewState&) {
    return qt(run.launch.shape.grid.dimensions() == 1 ? counted(run.schedule.blockCount(), "block")
                                                      : sizeText(run.launch.shape.grid) + " blocks");
}

QString gpuNote(const Run&, const ViewState&) { return "a tile per SM, a cell per resident block"; }

QString timelineNote(const Run& run, const ViewState& view) {
    const QString step = run.trace.origin == Origin::Simulated
                             ? "modelled times"
                             : "timer step " + qt(timeText(static_cast<double>(run.launch.probes.timerStepNs)));
    return view.selection.block ? blockSummary(run, *view.selection.block) + " · " + step : step;
}

QString hierarchyNote(const Run&, const ViewState& view) { return "at " + qt(timeText(view.playheadNs)); }

QString occupancyNote(const Run& run, const ViewState&) {
    return QString("%1 of %2 warps").arg(run.schedule.occupancy().warpsPerSm).arg(run.trace.device.warpsPerSm());
}

QString deviceNote(const Run& run, const ViewState&) {
    return run.trace.device.isPreset() ? "from published figures" : "as its driver reports it";
}

QString warpNote(const Run& run, const ViewState& view) {
    const auto focus = focusOf(run, view);
    return focus ? QString("warp %1 of ").arg(focus->warp) + blockName(run, shownBlock(run, view)).toLower() : "";
}

QString latencyNote(const Run& run, const ViewState& view) {
    const BlockStory* story = run.story(shownBlock(run, view));
    if (!story) return "modelled";
    double issuing = 0;
    for (const auto& warp : story->smTimes)
        for (const auto& step : warp)
            issuing += std::max(0.0, std::min<double>(step.issued, story->cycles()) - step.issue);
    return qt(fmt::format("modelled · {} on SM {} · its schedulers issue {:.0f}% of the time",
                          counted(std::ssize(story->smTimes), "warp"), run.launch.blocks[story->block.block].sm,
                          100 * issuing / model::schedulers / story->cycles()));
}

QString sourceNote(const Run&, const ViewState&) { return "the whole launch, counted on the PTX"; }
QString dataNote(const Run&, const ViewState&) { return "after the launch"; }
QString requestsNote(const Run&, const ViewState&) { return "the warp's, in order · their times are modelled"; }
QString staircaseNote(const Run& run, const ViewState&) { return run.trace.measurements ? "measured" : ""; }
QString rooflineNote(const Run& run, const ViewState&) {
    return QString("%1 roofs · ≈ modelled bytes").arg(run.trace.measurements ? "measured" : "published");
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

void zoomData(const Run&, ViewState& view, int notches) {
    view.data.zoom = std::clamp(view.data.zoom * std::pow(1.3, notches), 0.25, 8.0);
}

} // namespace

namespace figures {
const FigureKind grid{"grid", "Grid", gridFigure, gridNote, {820, 860}};
const FigureKind gpu{"gpu", "GPU", gpuFigure, gpuNote, {900, 800}};
const FigureKind timeline{"timeline", "Timeline", timelineFigure, timelineNote, {1400, 800}};
const FigureKind hierarchy{"hierarchy", "Memory hierarchy", hierarchyFigure, hierarchyNote, {620, 820}};
const FigureKind occupancy{"occupancy", "Blocks that fit on one SM", occupancyFigure, occupancyNote, {640, 300}};
const FigureKind device{"device", "Device", deviceFigure, deviceNote, {1200, 720}};
const FigureKind warps{"warps", "Lanes", warpsFigure, warpNote, {1000, 720}, true, step<Stride::Steps>};
const FigureKind latency{"latency", "Latency hiding", latencyFigure, latencyNote, {1400, 640}, true, zoomCycles};
const FigureKind source{"source", "Source", sourceFigure, sourceNote, {1400, 720}, true, scrollSource};
const FigureKind coalescing{"coalescing", "Coalescing", coalescingFigure,      warpNote,
                            {900, 440},   true,         step<Stride::Requests>};
const FigureKind banks{"banks", "Banks", banksFigure, warpNote, {900, 520}, true, step<Stride::Requests>};
const FigureKind data{"data", "Data", dataFigure, dataNote, {820, 900}, true, zoomData};
const FigureKind requests{"requests",  "Requests", requestsFigure,        requestsNote,
                          {1200, 240}, true,       step<Stride::Requests>};
const FigureKind staircase{
    .id = "staircase", .title = "Latency", .note = staircaseNote, .exportSize = {900, 560}, .plot = staircaseChart};
const FigureKind roofline{
    .id = "roofline", .title = "Roofline", .note = rooflineNote, .exportSize = {900, 560}, .plot = rooflineChart};
} // namespace figures

DrawList linkFigure(const Scene& scene, const QRectF& inGrid, const QRectF& onGpu) {
    const QPointF from(inGrid.right(), inGrid.center().y());
    const QPointF to(onGpu.left(), onGpu.center().y());
    const QPointF bend((to.x() - from.x()) / 2, 0);
    QPainterPath curve(from);
    curve.cubicTo(from + bend, to - bend, to);
    QPainterPath head(to);
    head.lineTo(to + QPointF(-7, -4));
    head.lineTo(to + QPointF(-7, 4));

    // Dashed while the block is not on its SM.
    const auto block = scene.view.selection.block;
    const bool resident = block && scene.run.schedule.state(*block, scene.view.playheadNs) == BlockState::Running;
    QColor halo = scene.theme.card;
    halo.setAlpha(200);
    DrawList list;
    list.add(Outline{curve, QPen(halo, 4.5, Qt::SolidLine, Qt::FlatCap), Qt::NoBrush});
    list.add(Outline{curve, QPen(scene.theme.selection, 1.6, resident ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap),
                     Qt::NoBrush});
    list.add(Outline{head, QPen(Qt::NoPen), scene.theme.selection});
    return list;
}

} // namespace gg
