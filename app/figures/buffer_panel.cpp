#include "app/figures/buffer_panel.h"

#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {
namespace {

/// A rectangle of a buffer's columns and rows, and where it is drawn.
struct BufferPart {
    QRectF box;
    std::int64_t left = 0, top = 0, columns = 1, rows = 1;

    QSizeF cell() const {
        return {box.width() / static_cast<double>(columns), box.height() / static_cast<double>(rows)};
    }
    QRectF boxOf(std::int64_t column, std::int64_t row) const {
        return {box.topLeft() + QPointF(static_cast<double>(column - left) * cell().width(),
                                        static_cast<double>(row - top) * cell().height()),
                cell()};
    }
    bool holds(std::int64_t column, std::int64_t row) const {
        return column >= left && column < left + columns && row >= top && row < top + rows;
    }
    std::int64_t indexAt(QPointF point, std::int64_t width) const {
        const QPointF inside = point - box.topLeft();
        return (top + static_cast<std::int64_t>(inside.y() / cell().height())) * width +
               std::min(width - 1, left + static_cast<std::int64_t>(inside.x() / cell().width()));
    }
};

/// A cell has no room for an exponent.
QString shortText(double value, int digits) {
    const double size = std::abs(value);
    if (size < std::pow(10, digits) || !(size < 1e12)) return QString::number(value, 'g', digits);
    const int thousands = static_cast<int>(std::log10(size)) / 3;
    return QString::number(value / std::pow(1000, thousands), 'g', digits - 1) + " kMG"[thousands];
}

class BufferPainter {
public:
    BufferPainter(DrawList& list, const Scene& scene, int buffer, std::span<const ElementUse> uses)
        : list_(list), scene_(scene), theme_(scene.theme), buffer_(buffer),
          map_(scene.run.launch.detail->buffers[buffer]), uses_(uses) {
        for (const Cell& cell : map_.cells) {
            mostUses_ = std::max<std::int64_t>(mostUses_, std::int64_t{cell.reads} + cell.writes);
            if (const double value = map_.valueOf(cell); std::isfinite(value)) {
                least_ = std::min(least_, value);
                most_ = std::max(most_, value);
            }
        }
        for (int shade = 0; shade < shadeCount; ++shade) {
            const double share = shade / (shadeCount - 1.0);
            shades_[shade] = (showsReuse() ? theme_.ramp(share) : mixed(theme_.track, theme_.muted, 0.6 * share)).rgb();
        }
    }

    std::function<Hit(QPointF)> draw(const QRectF& box, std::int64_t anchor) {
        drawTitle({box.topLeft(), QSizeF(box.width(), 18)});
        QRectF room = box.adjusted(0, 20, 0, 0);
        if (map_.count == 0 || room.height() < 8) return nullptr;
        BufferPart close = closeUp(room, anchor);
        std::optional<BufferPart> whole;
        if (close.columns < map_.width || close.rows < map_.height()) {
            const double side = std::floor(std::min(room.height(), room.width() * 0.38));
            const double aspect = std::clamp(ratioOf(map_.width, map_.height()), 0.25, 4.0);
            whole = {{room.topLeft(),
                      QSizeF(std::round(side * std::min(1.0, aspect)), std::round(side / std::max(1.0, aspect)))},
                     0,
                     0,
                     map_.width,
                     map_.height()};
            room.setLeft(whole->box.right() + 14);
            close = closeUp(room, anchor);
            drawWhole(*whole, close);
        }
        drawClose(close);
        return [close, whole, &map = map_, buffer = buffer_](QPointF point) {
            const BufferPart& window = whole && whole->box.contains(point) ? *whole : close;
            const std::int64_t index = window.indexAt(point, map.width);
            if (!window.box.contains(point) || index >= map.count) return Hit();
            return Hit{.tip = elementText(map, index) + '\n' + qi18n("Click to find the threads that touched it."),
                       .act = [=](ViewState& view) { view.selection.element = {buffer, index}; }};
        };
    }

private:
    static constexpr int shadeCount = 64;

    bool showsReuse() const { return scene_.view.data.showsReuse && map_.countsUses; }

    QRgb colourOf(const Cell& cell) const {
        const std::int64_t uses = std::int64_t{cell.reads} + cell.writes;
        if (showsReuse() && uses == 0) return theme_.track.rgb();
        const double share =
            showsReuse() ? ratioOf(uses - 1, mostUses_ - 1) : (map_.valueOf(cell) - least_) / (most_ - least_);
        return shades_[share > 0 ? static_cast<int>(std::min(share, 1.0) * (shadeCount - 1)) : 0];
    }

    std::string rangeText() const {
        if (!scene_.view.data.showsReuse) return least_ > most_ ? "" : i18n("values {:.7g} to {:.7g}", least_, most_);
        if (!map_.countsUses) return translated("too large to count");
        return mostUses_ == 0 ? translated("not used") : i18n("up to {}", counted(mostUses_, "use"));
    }

    void drawTitle(const QRectF& row) {
        const TextStyle name{theme_.ink, 12, true, true};
        const std::string size =
            map_.isMatrix ? fmt::format("{} × {}", map_.height(), map_.width) : grouped(map_.count);

        list_.text(row, qt(map_.name), name);
        list_.text(row.adjusted(name.widthOf(qt(map_.name)) + 8, 0, 0, 0),
                   qt(fmt::format("{} {} · {}{}", size, nameOf(map_.element), rangeText(),
                                  map_.pitch > 1 ? translated(" in a sample") : "")),
                   {theme_.muted, 11});
    }

    /// The columns or the rows that the selection touches.
    struct Reach {
        std::int64_t anchor = 0, low = anchor, high = anchor;

        void include(std::int64_t index) {
            low = std::min(low, index);
            high = std::max(high, index);
        }
    };

    /// The close-up holds all that the selection touches if that fits. If not, it lies around the anchor.
    BufferPart closeUp(const QRectF& room, std::int64_t anchor) const {
        Reach across{anchor % map_.width};
        Reach down{anchor / map_.width};
        for (const auto& use : uses_) {
            const auto [row, column] = std::div(use.index, map_.width);
            across.include(column);
            down.include(row);
        }
        const auto fit = [&](std::int64_t columns, std::int64_t rows) {
            return std::min(room.width() / static_cast<double>(columns), room.height() / static_cast<double>(rows));
        };
        const double all = fit(map_.width, map_.height());
        const double natural = all >= 7 ? all : fit(across.high - across.low + 3, down.high - down.low + 3);
        constexpr double least = 4;
        // If it cannot fit anyway, it is drawn at a size that is clear.
        const double unzoomed = natural < least ? 7 : std::min(natural, 36.0);
        const double cell =
            std::floor(std::clamp(unzoomed * scene_.view.data.zoom, least, std::min(room.height(), 64.0)));
        const auto place = [&](const Reach& reach, double length, std::int64_t size) {
            const auto count = std::clamp<std::int64_t>(static_cast<std::int64_t>(length / cell), 1, size);
            const bool fits = reach.high - reach.low < count;
            const std::int64_t half = std::max<std::int64_t>(1, count / 2);
            const std::int64_t first =
                fits ? (reach.low + reach.high + 1 - count) / 2 : reach.anchor / half * half - half / 2;
            return std::pair(std::clamp<std::int64_t>(first, 0, size - count), count);
        };
        const auto [left, columns] = place(across, room.width(), map_.width);
        const auto [top, rows] = place(down, room.height(), map_.height());
        return {{room.topLeft(), QSizeF(static_cast<double>(columns), static_cast<double>(rows)) * cell},
                left,
                top,
                columns,
                rows};
    }

    void drawWhole(const BufferPart& whole, const BufferPart& close) {
        const auto shrunk = [&](std::int64_t length) { return static_cast<int>(length / map_.pitch); };
        QImage image(shrunk(map_.width - 1) + 1, shrunk(map_.height() - 1) + 1, QImage::Format_RGB32);
        image.fill(theme_.card);
        // The cells are in the pixels' order. Those between the pixels are there for the close-up.
        auto cell = map_.cells.begin();
        for (int y = 0; y < image.height(); ++y) {
            auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
            for (int x = 0; x < image.width(); ++x) {
                const std::int64_t index = (y * map_.width + x) * map_.pitch;
                while (cell != map_.cells.end() && cell->index < index) ++cell;
                if (cell != map_.cells.end() && cell->index == index)
                    pixels[x] = cell->standsForWrong ? theme_.bad.rgb() : colourOf(*cell);
            }
        }
        const std::array colours{useColour(theme_, ElementUse::Read | ElementUse::Past).rgb(),
                                 useColour(theme_, ElementUse::Written | ElementUse::Past).rgb()};
        for (const auto& [index, flags] : showsReuse() ? std::span<const ElementUse>() : uses_)
            image.setPixel(shrunk(index % map_.width), shrunk(index / map_.width),
                           colours[(flags & ElementUse::Written) != 0 ? 1 : 0]);
        list_.add(Picture{whole.box, image});

        const QRectF part = (whole.boxOf(close.left, close.top) |
                             whole.boxOf(close.left + close.columns - 1, close.top + close.rows - 1))
                                .adjusted(-1, -1, 1, 1);
        list_.frame(part, theme_.ink, 1, 0);
        QPainterPath rays(part.topRight());
        rays.lineTo(close.box.topLeft());
        rays.moveTo(part.bottomRight());
        rays.lineTo(close.box.bottomLeft());
        list_.add(Outline{rays, QPen(mixed(theme_.muted, theme_.card, 0.3), 0.7), Qt::NoBrush});
    }

    void drawClose(const BufferPart& close) {
        std::vector<std::uint8_t> flags(close.columns * close.rows);
        for (const auto& use : uses_)
            if (const auto [row, column] = std::div(use.index, map_.width); close.holds(column, row))
                flags[(row - close.top) * close.columns + column - close.left] |= use.flags;
        for (std::int64_t k = 0; k < std::ssize(flags); ++k) {
            const std::int64_t column = close.left + k % close.columns;
            const std::int64_t row = close.top + k / close.columns;
            if (const auto index = row * map_.width + column; index < map_.count)
                drawCell(close.boxOf(column, row).adjusted(0, 0, -1, -1), index, flags[k]);
        }
    }

    void drawCell(const QRectF& box, std::int64_t index, unsigned flags) {
        const Cell* cell = map_.find(index);
        const bool hasRoomForText = box.width() >= 20;
        // A sample's scattered cells would look like a pattern of access.
        const bool isShaded = cell && (map_.pitch == 1 || hasRoomForText || showsReuse());
        const QColor own = isShaded ? QColor(colourOf(*cell)) : mixed(theme_.track, theme_.card, 0.3);
        const QColor colour = flags != 0 && !showsReuse() ? useColour(theme_, flags) : own;
        const bool isWrong = cell && cell->isWrong;
        const bool isFramed = isWrong || (flags & ElementUse::Now) != 0;
        if (isFramed) list_.fill(box.adjusted(-1, -1, 1, 1), isWrong ? theme_.bad : theme_.ink);
        const double wrongFrame = hasRoomForText ? 1 : std::floor(box.width() / 3);
        const double inset = isWrong ? wrongFrame : 0;
        list_.fill(box.adjusted(inset, inset, -inset, -inset), colour);
        if (cell && hasRoomForText)
            list_.text(box.adjusted(-2, 0, 2, 0),
                       showsReuse() ? QString::number(std::int64_t{cell->reads} + cell->writes)
                                    : shortText(map_.valueOf(*cell), box.width() > 34 ? 5 : 4),
                       {inkOn(colour), box.width() > 34 ? 10 : 9}, Qt::AlignHCenter);
        if (scene_.view.selection.element == ElementId{buffer_, index})
            list_.frame(box.adjusted(-1, -1, 1, 1), theme_.selection, 2, 2);
    }

    DrawList& list_;
    const Scene& scene_;
    const Theme& theme_;
    int buffer_;
    const BufferMap& map_;
    std::span<const ElementUse> uses_;
    double least_ = HUGE_VAL, most_ = -HUGE_VAL;
    std::int64_t mostUses_ = 0;
    std::array<QRgb, shadeCount> shades_{};
};

} // namespace

QColor useColour(const Theme& theme, unsigned flags) {
    const unsigned kind = flags & (ElementUse::Read | ElementUse::Written);
    return mixed(theme.series[kind - 1], theme.card, (flags & ElementUse::Past) != 0 ? 0 : 0.6);
}

QString elementText(const BufferMap& map, std::int64_t index) {
    std::string text = fmt::format("{}[{}]", map.name, index);
    const Cell* cell = map.find(index);
    if (!cell) return qi18n("{}, whose value is not kept", text);
    text += fmt::format(" = {:.8g}{}", map.valueOf(*cell), cell->isWrong ? translated(", which is wrong") : "");
    return qt(map.countsUses
                  ? fmt::format("{}: {}, {}", text, counted(cell->reads, "load"), counted(cell->writes, "store"))
                  : text);
}

std::function<Hit(QPointF)> drawBuffer(DrawList& list, const Scene& scene, const QRectF& box, int buffer,
                                       std::span<const ElementUse> uses, std::int64_t anchor) {
    return BufferPainter(list, scene, buffer, uses).draw(box, anchor);
}

} // namespace gg
