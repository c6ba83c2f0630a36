#include "app/figures/canvas.h"

namespace gg {

QRectF partOf(const QRectF& box, double left, double right, double top, double bottom) {
    const auto corner = [&](double x, double y) {
        return box.topLeft() +
               QPointF(std::round(x * (box.width() + cardGap)), std::round(y * (box.height() + cardGap)));
    };
    return {corner(left, top), corner(right, bottom) - QPointF(cardGap, cardGap)};
}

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
    parts_.push_back({corner, std::move(list)});
}

QString Canvas::tipAt(QPointF point) const {
    for (const auto& [corner, list] : parts_)
        if (const Hit hit = list.hitAt(point - corner); !hit.tip.isEmpty()) return hit.tip;
    return {};
}

TextPlace Canvas::textAt(QPointF point) const {
    for (const auto& [corner, list] : parts_)
        if (TextPlace found = list.textAt(point - corner); !found.text.isEmpty()) return found;
    return {};
}

} // namespace gg
