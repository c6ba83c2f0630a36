// The curve from the selected block in the grid to its SM.

#include "app/figures/figures.h"

namespace gg {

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
