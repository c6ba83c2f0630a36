#include "app/page/reel.h"

#include <QFontMetricsF>

namespace gg::page {
namespace {

std::int64_t fine(double pixels) { return std::llround(std::clamp(pixels, -1e6, 1e6) * finesse); }

} // namespace

std::array<std::int64_t, 4> fineBox(const QRectF& box) {
    return {fine(box.left()), fine(box.top()), fine(box.right()) - fine(box.left()),
            fine(box.bottom()) - fine(box.top())};
}

void Reel::draw(const Canvas::Part& part, Frame& frame) {
    const DrawList& list = part.list;
    const QTransform to = QTransform::fromTranslate(part.corner.x(), part.corner.y()).scale(list.scale, list.scale);
    const auto within = [&](const DrawList::Layer& layer, const auto& items, const auto& numberOf) {
        if (items.empty()) return;
        if (layer.clip) frame.push_back(shape(Kind::Clip, to.mapRect(*layer.clip), 1));
        for (const auto& item : items) frame.push_back(numberOf(item));
        if (layer.clip) frame.push_back(shape(Kind::Clip, {}, 0));
    };
    for (const auto& layer : list.layers)
        within(layer, layer.quads, [&](const Quad& quad) {
            return shape(Kind::Quad, to.mapRect(QRectF(quad.x, quad.y, quad.width, quad.height)), quad.colour,
                         fine(std::max(quad.radius, 0.0F) * list.scale));
        });
    for (const auto& layer : list.layers)
        within(layer, layer.marks,
               [&](const auto& mark) { return std::visit([&](const auto& it) { return shapeOf(it, to); }, mark); });
}

void Reel::addTarget(const QRectF& box, int hit, Frame& frame) { frame.push_back(shape(Kind::Target, box, hit)); }

int Reel::shape(Kind kind, const QRectF& box, std::int64_t first, std::int64_t second) {
    const auto [x, y, width, height] = fineBox(box);
    const Shape row{static_cast<int>(kind), x, y, width, height, first, second};
    const auto [entry, isNew] = shapeNumbers_.try_emplace(row, static_cast<int>(shapeNumbers_.size()));
    if (isNew) {
        shapes_.add(row);
        bytes_ += 3;
    }
    return entry->second;
}

int Reel::shapeOf(const Text& text, const QTransform& to) {
    const TextStyle& style = text.style;
    const int room = static_cast<int>(text.box.width()) + 1;
    const auto [entry, isNew] = textNumbers_.try_emplace(
        {text.text, style.size, style.bold, style.mono, room, to.m11(), text.alignment, text.readsUpwards},
        static_cast<int>(texts_.size()));
    if (isNew) {
        const QString shown = QFontMetricsF(style.font()).elidedText(text.text, Qt::ElideRight, room);
        const double anchor = text.alignment == Qt::AlignLeft ? 0 : text.alignment == Qt::AlignRight ? 1 : 0.5;
        texts_.push_back({jsonOf(shown), fine(style.size * to.m11()), style.bold, style.mono,
                          fine(std::ceil(style.widthOf(shown)) * to.m11()), anchor, text.readsUpwards});
        bytes_ += 3 + static_cast<double>(shown.size()) / 6;
    }
    return shape(Kind::Text, to.mapRect(text.box), style.colour.rgba(), entry->second);
}

/// A path is kept from its first point on, so that it is the same path wherever it stands.
int Reel::shapeOf(const Outline& outline, const QTransform& to) {
    const QPen& pen = outline.pen;
    const QPainterPath path = to.map(outline.path);
    const QPointF start = path.elementCount() > 0 ? QPointF(path.elementAt(0)) : QPointF();
    const double width = pen.widthF() > 0 ? pen.widthF() * to.m11() : 1;
    const QList<double> dashes = pen.dashPattern();
    std::vector<std::int64_t> numbers{fine(width), pen.capStyle() == Qt::RoundCap, path.fillRule() == Qt::WindingFill,
                                      fine(dashes.value(0) * width), fine(dashes.value(1) * width)};
    for (std::int64_t k = 0, x = fine(start.x()), y = fine(start.y()); k < path.elementCount(); ++k) {
        const auto point = path.elementAt(static_cast<int>(k));
        numbers.insert(numbers.end(), {point.type, fine(point.x) - std::exchange(x, fine(point.x)),
                                       fine(point.y) - std::exchange(y, fine(point.y))});
    }
    const QRgb stroke = pen.style() == Qt::NoPen ? 0 : pen.color().rgba();
    numbers.insert(numbers.begin(), stroke);
    const auto [entry, isNew] = pathNumbers_.try_emplace(numbers, static_cast<int>(paths_.size()));
    if (isNew) {
        paths_.push_back(numbers);
        bytes_ += static_cast<double>(numbers.size()) / 3;
    }
    const QRgb fill = outline.brush.style() == Qt::NoBrush ? 0 : outline.brush.color().rgba();
    return shape(Kind::Path, {start, QSizeF(0, 0)}, fill, entry->second);
}

int Reel::shapeOf(const Picture& picture, const QTransform& to) {
    if (picture.image.isNull()) return shape(Kind::Quad, {});
    const std::size_t before = packs_.bytes();
    const int pack = packs_.add(picture.image);
    pictures_.insert(pack);
    bytes_ += static_cast<double>(packs_.bytes() - before);
    return shape(Kind::Picture, to.mapRect(picture.box), pack);
}

std::vector<int> Reel::runsOf(const Frame& frame) {
    std::vector<int> runs;
    for (int next = 0; const int number : frame) {
        if (runs.empty() || number != next) runs.insert(runs.end(), {number - next, 0});
        ++runs.back();
        next = number + 1;
    }
    bytes_ += static_cast<double>(runs.size()) / 2;
    return runs;
}

void Reel::writeTo(Json& film) const {
    film["shapes"] = shapes_.columns();
    film["texts"] = texts_;
    film["paths"] = paths_;
    film["pictures"] = pictures_;
}

} // namespace gg::page
