#include "app/render/paint.h"

#include "app/render/label_pixels.h"
#include "app/render/shape_pixels.h"
#include "app/render/svg.h"

#include <QFontMetricsF>
#include <QPainter>

namespace gg {
namespace {

bool isVector(const QPainter& painter) { return painter.paintEngine()->type() != QPaintEngine::Raster; }

bool isOnWholePixels(const Quad& quad) {
    return std::ranges::all_of(std::array{quad.x, quad.y, quad.width, quad.height},
                               [](float value) { return value == static_cast<float>(static_cast<int>(value)); });
}

bool isPlain(const Quad& quad) { return quad.radius <= 0 && qAlpha(quad.colour) == 255; }

/// Rounded corners are slow to rasterize, and a figure repeats a few small boxes a thousand times.
class QuadPainter {
public:
    explicit QuadPainter(QPainter& painter)
        : painter_(painter), scale_(painter.deviceTransform().m11()),
          svg_(dynamic_cast<SvgEngine*>(painter.paintEngine())),
          isWholeScale_(!isVector(painter) && scale_ == std::round(scale_)) {}

    void draw(const Quad& quad) {
        constexpr float largestStamp = 64;
        const QRectF box(quad.x, quad.y, quad.width, quad.height);
        const bool onWholePixels = isWholeScale_ && isOnWholePixels(quad);
        if (svg_)
            svg_->drawQuad(quad);
        else if (quad.radius <= 0 && onWholePixels)
            painter_.fillRect(box.toRect(), QColor::fromRgba(quad.colour));
        else if (quad.radius <= 0)
            painter_.fillRect(box, QColor::fromRgba(quad.colour));
        else if (onWholePixels && std::max(quad.width, quad.height) <= largestStamp)
            painter_.drawImage(box.topLeft(), stampFor(quad));
        else
            drawRounded(painter_, box, quad);
    }

private:
    static void drawRounded(QPainter& painter, const QRectF& box, const Quad& quad) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor::fromRgba(quad.colour));
        painter.drawRoundedRect(box, quad.radius, quad.radius);
    }

    const QImage& stampFor(const Quad& quad) {
        QImage& stamp = stamps_[{quad.width, quad.height, quad.radius, quad.colour}];
        if (!stamp.isNull()) return stamp;
        const QSizeF size(quad.width, quad.height);
        stamp = QImage((size * scale_).toSize(), QImage::Format_ARGB32_Premultiplied);
        stamp.setDevicePixelRatio(scale_);
        stamp.fill(Qt::transparent);
        QPainter painter(&stamp);
        drawRounded(painter, {{}, size}, quad);
        return stamp;
    }

    QPainter& painter_;
    double scale_;
    SvgEngine* svg_;
    bool isWholeScale_;
    std::map<std::tuple<float, float, float, QRgb>, QImage> stamps_;
};

/// More quads than these in one layer would make a vector file large, and QPainter slow.
constexpr std::size_t mostVectorQuads = 10000, mostRasterQuads = 3000;

/// Sets the pixels itself, with square corners and no blending. Few colours also keep a file small.
void paintAsImage(QPainter& painter, const std::vector<Quad>& quads, double sharpness) {
    QRectF extent;
    if (painter.hasClipping())
        extent = painter.clipBoundingRect();
    else
        for (const Quad& quad : quads) extent |= QRectF(quad.x, quad.y, quad.width, quad.height);
    const QRect bounds = extent.toAlignedRect();
    QImage image(bounds.size() * sharpness, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const int width = image.width();
    const int height = image.height();
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const auto pixelOf = [&](float place, int origin, int most) {
        return static_cast<std::ptrdiff_t>(
            std::clamp((static_cast<double>(place) - origin) * sharpness + 0.5, 0.0, 1.0 * most));
    };
    for (const Quad& quad : quads) {
        const auto left = pixelOf(quad.x, bounds.left(), width);
        const auto right = pixelOf(quad.x + quad.width, bounds.left(), width);
        const auto bottom = pixelOf(quad.y + quad.height, bounds.top(), height);
        for (auto y = pixelOf(quad.y, bounds.top(), height); y < bottom; ++y)
            std::fill(pixels + y * width + left, pixels + y * width + right, quad.colour);
    }
    painter.drawImage(bounds, image);
}

/// Joins an image's pixels into rectangles, with one path for each colour. It is empty if they are too many, as in a
/// photograph.
std::optional<std::map<QRgb, QPainterPath>> patchesOf(QImage image) {
    constexpr int mostPatches = 20'000;
    image.convertTo(QImage::Format_ARGB32);
    const auto rowOf = [&](int y) { return reinterpret_cast<QRgb*>(image.scanLine(y)); };
    std::map<QRgb, QPainterPath> paths;
    for (int y = 0, count = 0; y < image.height(); ++y) {
        const QRgb* row = rowOf(y);
        for (int left = 0, right = 0; left < image.width(); left = right) {
            const QRgb colour = row[left];
            while (right < image.width() && row[right] == colour) ++right;
            if (qAlpha(colour) == 0) continue;
            if (++count > mostPatches) return std::nullopt;
            // What the patch takes from the rows below is rubbed out there.
            int bottom = y + 1;
            for (; bottom < image.height() &&
                   std::count(rowOf(bottom) + left, rowOf(bottom) + right, colour) == right - left;
                 ++bottom)
                std::fill(rowOf(bottom) + left, rowOf(bottom) + right, 0);
            paths[colour].addPolygon(QPolygon({{left, y}, {right, y}, {right, bottom}, {left, bottom}}));
        }
    }
    return paths;
}

struct MarkPainter {
    QPainter& painter;

    void operator()(const Text& text) const {
        if (!text.readsUpwards) return drawLine(text);
        painter.save();
        painter.translate(text.box.center());
        painter.rotate(-90);
        drawLine({text.box.translated(-text.box.center()), text.text, text.style, text.alignment, true});
        painter.restore();
    }

    void drawLine(const Text& text) const {
        const auto cornerFor = [&](QSizeF size) {
            return QPointF(qRound(text.leftFor(size.width())), qRound(text.box.center().y() - size.height() / 2));
        };
        if (isVector(painter) || text.readsUpwards) {
            const QFont font = text.style.font();
            const QFontMetricsF metrics(font);
            const QString shown = metrics.elidedText(text.text, Qt::ElideRight, std::floor(text.box.width()) + 1);
            const QPointF corner = cornerFor({text.style.widthOf(shown), std::ceil(metrics.height())});
            if (painter.font() != font) painter.setFont(font);
            painter.setPen(text.style.colour);
            return painter.drawText(corner + QPointF(0, metrics.ascent()), shown);
        }
        const QTransform toPixels = painter.deviceTransform();
        const double scale = toPixels.m11();
        const auto [image, size, margin] = pixelsOf(text, scale);
        const QPoint pixel = toPixels.map(cornerFor(size)).toPoint() - QPoint(margin, margin);
        painter.drawImage(QRectF(toPixels.inverted().map(QPointF(pixel)), QSizeF(image.size()) / scale), image);
    }

    void operator()(const Outline& outline) const {
        if (outline.path.isEmpty()) return; // Qt would write a command that PDF readers complain of.
        painter.setPen(outline.pen);
        painter.setBrush(outline.brush);
        painter.drawPath(outline.path);
    }

    void operator()(const Picture& picture) const {
        const auto patches = isVector(painter) && !picture.image.isNull() ? patchesOf(picture.image) : std::nullopt;
        if (!patches) return painter.drawImage(picture.box, picture.image);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing, false); // Smooth edges would leave seams between the patches.
        painter.translate(picture.box.topLeft());
        painter.scale(picture.box.width() / picture.image.width(), picture.box.height() / picture.image.height());
        for (const auto& [colour, path] : *patches) painter.fillPath(path, QColor::fromRgba(colour));
        painter.restore();
    }
};

void forEachLayer(QPainter& painter, const DrawList& list, const auto& draw) {
    for (const auto& layer : list.layers) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.scale(list.scale, list.scale);
        if (layer.clip) painter.setClipRect(layer.clip->toRect(), Qt::IntersectClip);
        draw(layer);
        painter.restore();
    }
}

} // namespace

void paint(QPainter& painter, const DrawList& list) {
    forEachLayer(painter, list, [&](const DrawList::Layer& layer) {
        if (isVector(painter) && layer.quads.size() > mostVectorQuads) return paintAsImage(painter, layer.quads, 2);
        const double scale = painter.deviceTransform().m11();
        if (!isVector(painter) && layer.quads.size() > mostRasterQuads && scale == std::round(scale) &&
            std::ranges::all_of(layer.quads, isPlain))
            return paintAsImage(painter, layer.quads, scale);
        QuadPainter quads(painter);
        for (const Quad& quad : layer.quads) quads.draw(quad);
    });
    forEachLayer(painter, list, [&](const DrawList::Layer& layer) {
        for (const auto& mark : layer.marks) std::visit(MarkPainter{painter}, mark);
    });
}

void paint(QPainter& painter, const Canvas& canvas) {
    for (const auto& [corner, list] : canvas.parts()) {
        painter.save();
        painter.translate(corner);
        paint(painter, list);
        painter.restore();
    }
}

QImage imageOf(const DrawList& list, QSize size, double pixelRatio, const QColor& background) {
    QImage image(qCeil(size.width() * pixelRatio), qCeil(size.height() * pixelRatio), QImage::Format_RGB32);
    if (image.isNull()) return image;
    image.setDevicePixelRatio(pixelRatio);
    image.fill(background);
    const double scale = list.scale * pixelRatio;
    const auto clipOf = [&](const DrawList::Layer& layer) {
        return layer.clip ? QTransform::fromScale(scale, scale).mapRect(layer.clip->toRect()) : image.rect();
    };
    for (const auto& layer : list.layers) fillQuads(image, layer.quads, scale, clipOf(layer));
    QPainter painter(&image);
    forEachLayer(painter, list, [&](const DrawList::Layer& layer) {
        for (const auto& mark : layer.marks) {
            if (const auto* curve = std::get_if<Outline>(&mark); curve && isThinCurve(*curve))
                strokeThinCurve(image, *curve, scale, clipOf(layer));
            else
                std::visit(MarkPainter{painter}, mark);
        }
    });
    painter.end();
    return image;
}

} // namespace gg
