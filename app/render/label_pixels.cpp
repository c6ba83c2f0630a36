#include "app/render/label_pixels.h"

#include <QCache>
#include <QPainter>

#include <mutex>

namespace gg {
namespace {

struct LabelKey {
    QString text;
    int face;
    int room; ///< 0 if the text fits, so that boxes of any width share it
    QRgb colour;
    double scale;

    bool operator==(const LabelKey&) const = default;
};

std::size_t qHash(const LabelKey& key, std::size_t seed) {
    return qHashMulti(seed, key.text, key.face, key.room, key.colour, key.scale);
}

LabelPixels drawLabel(const LabelKey& key, const TextStyle& style) {
    const QFont font = style.font();
    const QFontMetricsF metrics(font);
    const QString shown = key.room > 0 ? metrics.elidedText(key.text, Qt::ElideRight, key.room) : key.text;
    const QSizeF size(style.widthOf(shown), std::ceil(metrics.height()));
    const int margin = qCeil(key.scale * style.size / 6);
    QImage image(qCeil(size.width() * key.scale) + 2 * margin, qCeil(size.height() * key.scale) + 2 * margin,
                 QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.translate(margin, margin);
    painter.scale(key.scale, key.scale);
    painter.setFont(font);
    painter.setPen(style.colour);
    painter.drawText(QPointF(0, metrics.ascent()), shown);
    painter.end();
    return {image, size, margin};
}

} // namespace

LabelPixels pixelsOf(const Text& text, double scale) {
    constexpr qsizetype mostBytes = 8 << 20;
    static std::mutex mutex;
    static QCache<LabelKey, LabelPixels> kept(mostBytes);
    const TextStyle& style = text.style;
    const int room = std::max(1, static_cast<int>(text.box.width()) + 1);
    const LabelKey key{text.text, style.face(), style.widthOf(text.text) > room ? room : 0, style.colour.rgba(), scale};
    if (const std::scoped_lock lock(mutex); const LabelPixels* known = kept.object(key)) return *known;
    LabelPixels fresh = drawLabel(key, style);
    const std::scoped_lock lock(mutex);
    kept.insert(key, new LabelPixels(fresh), fresh.image.sizeInBytes());
    return fresh;
}

} // namespace gg
