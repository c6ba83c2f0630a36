#include "app/render/shape_pixels.h"

namespace gg {
namespace {

/// Lays a colour over a pixel, with a weight from 0 to 256.
QRgb blended(QRgb below, QRgb colour, unsigned weight) {
    const auto mix = [&](QRgb mask) {
        return ((colour & mask) * weight + (below & mask) * (256 - weight)) >> 8 & mask;
    };
    return 0xff000000 | mix(0xff00ff) | mix(0x00ff00);
}

/// How far a box reaches along one axis, in pixels.
struct PixelExtent {
    PixelExtent(double start, double length, int least, int most)
        : from(start), to(start + length), first(pixelAt(from, least, most)), end(pixelAt(std::ceil(to), least, most)) {
    }

    static int pixelAt(double place, int least, int most) {
        return place > least ? static_cast<int>(std::min<double>(place, most)) : least;
    }
    double shareOf(int pixel) const { return std::min<double>(to, pixel + 1) - std::max<double>(from, pixel); }
    /// How far a pixel's centre lies beyond the centre of the nearer corner's circle.
    double pastCorner(int pixel, double radius) const {
        return std::max(from + radius - (pixel + 0.5), pixel + 0.5 - (to - radius));
    }

    double from, to;
    int first, end; ///< The pixels that it touches
};

} // namespace

void fillQuads(QImage& image, std::span<const Quad> quads, double scale, QRect clip) {
    clip &= image.rect();
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::ptrdiff_t pitch = image.bytesPerLine() / qsizetype{sizeof(QRgb)};
    for (const Quad& quad : quads) {
        const PixelExtent across(quad.x * scale, quad.width * scale, clip.left(), clip.right() + 1);
        const PixelExtent down(quad.y * scale, quad.height * scale, clip.top(), clip.bottom() + 1);
        const double radius = std::max(0.0, quad.radius * scale);
        const double opacity = qAlpha(quad.colour) * (256.0 / 255);
        const auto weightOf = [&](double share) {
            return static_cast<unsigned>(std::max(0.0, share) * opacity + 0.25);
        };
        for (int y = down.first; y < down.end; ++y) {
            QRgb* const row = pixels + y * pitch;
            const double rowShare = down.shareOf(y);
            const double below = down.pastCorner(y, radius);
            const bool hasCorners = radius > 0 && below > 0;
            // Between these two, all pixels of the row are covered alike.
            const double margin = hasCorners ? radius : 0;
            const int inner = PixelExtent::pixelAt(std::ceil(across.from + margin), across.first, across.end);
            const int innerEnd = PixelExtent::pixelAt(across.to - margin, inner, across.end);
            const auto setEdge = [&](int x) {
                double share = rowShare * across.shareOf(x);
                if (const double beside = across.pastCorner(x, radius); hasCorners && beside > 0)
                    share = std::min(share, radius + 0.5 - std::sqrt(beside * beside + below * below));
                row[x] = blended(row[x], quad.colour, weightOf(share));
            };
            for (int x = across.first; x < inner; ++x) setEdge(x);
            for (int x = innerEnd; x < across.end; ++x) setEdge(x);
            if (const unsigned weight = weightOf(rowShare); weight == 256)
                std::fill(row + inner, row + innerEnd, quad.colour);
            else
                for (int x = inner; x < innerEnd; ++x) row[x] = blended(row[x], quad.colour, weight);
        }
    }
}

bool isThinCurve(const Outline& outline) {
    const auto& [path, pen, brush] = outline;
    return path.elementCount() == 4 && path.elementAt(1).isCurveTo() && brush.style() == Qt::NoBrush &&
           pen.style() == Qt::SolidLine && pen.capStyle() == Qt::FlatCap && pen.widthF() > 0 && pen.widthF() <= 3;
}

void strokeThinCurve(QImage& image, const Outline& curve, double scale, QRect clip) {
    clip &= image.rect();
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::ptrdiff_t pitch = image.bytesPerLine() / qsizetype{sizeof(QRgb)};
    const QRgb colour = curve.pen.color().rgba();
    const double width = curve.pen.widthF() * scale;
    const double reach = width / 2 + 0.5;
    const auto control = [&](int k) { return QPointF(curve.path.elementAt(k)) * scale; };
    const std::array points{control(0), control(1), control(2), control(3)};
    const auto placeAt = [&](double t) {
        const double s = 1 - t;
        return s * s * (s * points[0] + 3 * t * points[1]) + t * t * (3 * s * points[2] + t * points[3]);
    };
    const auto headingAt = [&](double t) { return placeAt(t + 0.001) - placeAt(t - 0.001); };

    // The curve is cut into straight pieces. Neighbours meet along its normal, so no pixel belongs to two.
    constexpr int pieces = 40;
    for (int piece = 0; piece < pieces; ++piece) {
        const double start = 1.0 * piece / pieces, end = (piece + 1.0) / pieces;
        const QPointF from = placeAt(start), to = placeAt(end), first = headingAt(start), last = headingAt(end);
        const double length = QLineF(from, to).length();
        if (!(length > 0)) continue;
        const QPointF aside = QPointF(from.y() - to.y(), to.x() - from.x()) / length;
        const QRectF box = QRectF(from, to).normalized().adjusted(-reach, -reach, reach, reach);
        const PixelExtent across(box.x(), box.width(), clip.left(), clip.right() + 1);
        const PixelExtent down(box.y(), box.height(), clip.top(), clip.bottom() + 1);
        for (int y = down.first; y < down.end; ++y) {
            for (int x = across.first; x < across.end; ++x) {
                const QPointF centre(x + 0.5, y + 0.5);
                const double share =
                    std::min({reach - std::abs(QPointF::dotProduct(centre - from, aside)), width, 1.0});
                if (share <= 0 || QPointF::dotProduct(centre - from, first) < 0 ||
                    QPointF::dotProduct(centre - to, last) >= 0)
                    continue;
                QRgb& pixel = pixels[y * pitch + x];
                pixel = blended(pixel, colour, static_cast<unsigned>(share * qAlpha(colour) * (256.0 / 255)));
            }
        }
    }
}

} // namespace gg
