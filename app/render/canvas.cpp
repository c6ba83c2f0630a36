#include "app/render/canvas.h"

#include "app/render/paint.h"

#include <qcustomplot.h>

namespace gg {

QRect Canvas::card(const QRectF& box, const QString& title, const QString& note, const QString& code) {
    DrawList list;
    list.panel(box, theme.card, theme.border, 10);
    QRectF head(box.left() + 14, box.top() + 6, box.width() - 28, 28);
    const TextStyle heading{theme.ink, 14, true};
    const TextStyle remark{theme.muted, 12};
    const TextStyle mono{theme.accent, 11, false, true};
    list.text(head, title, heading);

    // What does not fit beside the title goes under it.
    QRectF room = head.adjusted(heading.widthOf(title) + 12, 0, 0, 0);
    const auto roomFor = [&](double width) {
        if (width > room.width()) room = head = {head.left(), head.bottom() - 3, head.width(), 18};
        return std::exchange(room, room.adjusted(width + 12, 0, 0, 0));
    };
    if (!code.isEmpty()) list.text(roomFor(mono.widthOf(code)), code, mono);
    if (!note.isEmpty()) {
        const QRectF place = roomFor(remark.widthOf(note));
        list.text(place, note, remark, place.left() > head.left() ? Qt::AlignRight : Qt::AlignLeft);
    }
    draw(std::move(list));
    return QRectF(QPointF(head.left(), head.bottom() + 4), box.bottomRight() - QPointF(14, 10)).toRect();
}

void Canvas::draw(DrawList list, QPointF corner) {
    if (!showsLegends_) std::erase_if(list.layers, [](const DrawList::Layer& layer) { return layer.isLegend; });
    painter_.save();
    painter_.translate(corner);
    paint(painter_, list);
    painter_.restore();
    drawn.emplace_back(corner, std::move(list));
}

void Canvas::plot(QCustomPlot& chart, const QRect& box) {
    if (box.isEmpty()) return;
    painter_.save();
    painter_.translate(box.topLeft());
    painter_.setMode(QCPPainter::pmNonCosmetic);
    chart.toPainter(&painter_, box.width(), box.height());
    painter_.restore();
}

} // namespace gg
