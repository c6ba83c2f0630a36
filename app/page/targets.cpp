#include "app/page/targets.h"

#include <ranges>

namespace gg::page {
namespace {

bool isAnswer(const Hit& hit) { return hit.block || hit.act || !hit.tip.isEmpty(); }
bool isSameAnswer(const Hit& a, const Hit& b) { return a.block == b.block && a.sm == b.sm && a.tip == b.tip; }

} // namespace

TargetSearch::TargetSearch(QSizeF canvas)
    : cells_({}, (canvas / pitch).toSize()), known_(placeOf(0, cells_.height())) {}

QRect TargetSearch::cellsIn(const QRectF& box) const {
    const QRectF inside = box & QRectF({}, cells_.size() * pitch);
    const QRect cells((inside.topLeft() / pitch).toPoint(), (inside.bottomRight() / pitch).toPoint() - QPoint(1, 1));
    return cells.isValid() ? cells : QRect();
}

void TargetSearch::skip(const QRectF& box) {
    const QRect cells = cellsIn(box);
    for (int y = cells.top(); y <= cells.bottom(); ++y)
        for (int x = cells.left(); x <= cells.right(); ++x) known_.setBit(placeOf(x, y));
}

Hit TargetSearch::ask(const Canvas::Part& part, QPointF point) {
    Hit hit = part.list.pick(point - part.corner);
    answerCount_ += isAnswer(hit) ? 1 : 0;
    return hit;
}

std::vector<TargetSearch::Target> TargetSearch::find(const Canvas::Part& part, const QRectF& room, bool asksShapes) {
    const DrawList& list = part.list;
    std::vector<Target> found;
    for (const auto& [box, hit] : list.targets)
        skip(found.emplace_back(QRectF(part.corner + box.topLeft() * list.scale, box.size() * list.scale), hit).box);
    if (!list.pick) return found;
    if (asksShapes) askShapes(part, found);
    askLattice(part, cellsIn(room & QRectF(part.corner, room.bottomRight())), found);
    return found;
}

/// A shape is a target if the answer is the same all over it.
void TargetSearch::askShapes(const Canvas::Part& part, std::vector<Target>& found) {
    constexpr double leastSide = 2.5, inset = 2;
    const double scale = part.list.scale;
    QRectF last;
    for (const auto& layer : part.list.layers | std::views::reverse) {
        for (const Quad& quad : layer.quads | std::views::reverse) {
            QRectF box(quad.x, quad.y, quad.width, quad.height);
            if (layer.clip) box &= *layer.clip;
            box = {part.corner + box.topLeft() * scale, box.size() * scale};
            if (layer.isLegend || std::min(box.width(), box.height()) < leastSide || box == last) continue;
            last = box;
            Hit hit = ask(part, box.center());
            const auto holdsAt = [&](double side) {
                const QPointF reach(std::max(box.width() / 2 - inset, 0.0), std::max(box.height() / 2 - inset, 0.0));
                return isSameAnswer(hit, ask(part, box.center() + side * reach));
            };
            const bool isLarge = std::max(box.width(), box.height()) > 2 * pitch;
            if (isAnswer(hit) && (!isLarge || (holdsAt(-1) && holdsAt(1))))
                skip(found.emplace_back(box, std::move(hit)).box);
        }
    }
}

/// Each cell that answers grows to the right and then downwards, for as long as the answer stays.
void TargetSearch::askLattice(const Canvas::Part& part, const QRect& cells, std::vector<Target>& found) {
    const auto askCell = [&](int x, int y) {
        return cells.contains(x, y) && !known_[placeOf(x, y)] ? ask(part, QPointF(x + 0.5, y + 0.5) * pitch) : Hit();
    };
    for (int y = cells.top(); y <= cells.bottom(); ++y) {
        for (int x = cells.left(); x <= cells.right(); ++x) {
            Hit hit = askCell(x, y);
            if (!isAnswer(hit) || (hit.tip.isEmpty() && !hit.block)) continue;
            int right = x, bottom = y;
            while (isSameAnswer(hit, askCell(right + 1, y))) ++right;
            while (isSameAnswer(hit, askCell(x, bottom + 1)) &&
                   (right == x || isSameAnswer(hit, askCell(right, bottom + 1))))
                ++bottom;
            const QRectF box(QPointF(x, y) * pitch, QPointF(right + 1, bottom + 1) * pitch);
            skip(found.emplace_back(box, std::move(hit)).box);
        }
    }
}

} // namespace gg::page
