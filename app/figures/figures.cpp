#include "app/figures/figures.h"

#include "core/base/text.h"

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

} // namespace

namespace figures {
const FigureKind grid{"grid", "Grid", gridFigure, gridNote, {820, 860}};
const FigureKind gpu{"gpu", "GPU", gpuFigure, gpuNote, {900, 800}};
const FigureKind timeline{"timeline", "Timeline", timelineFigure, timelineNote, {1400, 800}};
const FigureKind hierarchy{"hierarchy", "Memory hierarchy", hierarchyFigure, hierarchyNote, {620, 820}};
const FigureKind occupancy{"occupancy", "Blocks that fit on one SM", occupancyFigure, occupancyNote, {640, 300}};
const FigureKind device{"device", "Device", deviceFigure, deviceNote, {1200, 720}};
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
