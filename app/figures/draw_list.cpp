#include "app/figures/draw_list.h"

#include "core/base/numbers.h"

#include <QCache>
#include <QFontMetricsF>
#include <QRegularExpression>

#include <mutex>
#include <ranges>

namespace gg {

QFont TextStyle::font() const {
    QFont font(mono ? "DejaVu Sans Mono" : "DejaVu Sans");
    font.setStyleHint(mono ? QFont::Monospace : QFont::SansSerif);
    font.setPixelSize(size);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferVerticalHinting); // Widths then stay the same at any scale.
    return font;
}

double TextStyle::widthOf(const QString& text) const {
    // Measuring shapes the text, and each frame asks for much the same texts.
    constexpr qsizetype mostLetters = 1 << 18, lettersOfEntry = 32;
    static std::mutex mutex;
    static QCache<std::pair<QString, int>, double> widths(mostLetters);
    const std::pair key(text, face());
    if (const std::scoped_lock lock(mutex); const double* known = widths.object(key)) return *known;
    const double width = QFontMetricsF(font()).horizontalAdvance(text);
    const std::scoped_lock lock(mutex);
    widths.insert(key, new double(width), lettersOfEntry + text.size());
    return width;
}

QString TextStyle::shortened(QString text, double width) const {
    static const QRegularExpression clause(R"( · |, (?=\p{Ll}))");
    while (!text.isEmpty() && widthOf(text) > width) text.truncate(text.lastIndexOf(clause));
    return text;
}

QStringList TextStyle::wrapped(const QString& text, double width) const {
    QStringList lines;
    for (const auto& word : text.split(' ')) {
        if (lines.isEmpty() || widthOf(lines.last() + ' ' + word) > width)
            lines << word;
        else
            lines.last() += ' ' + word;
    }
    return lines;
}

Hit DrawList::hitAt(QPointF point) const {
    const auto found = std::ranges::find_if(targets, [&](const auto& it) { return it.first.contains(point / scale); });
    if (found != targets.end()) return found->second;
    return pick ? pick(point) : Hit();
}

std::vector<QRectF> DrawList::placesOf(const Subject& subject) const {
    std::vector<QRectF> boxes;
    for (const auto& [drawn, box] : places)
        if (drawn == subject) boxes.emplace_back(box.topLeft() * scale, box.size() * scale);
    if (const auto box = locate ? locate(subject) : std::nullopt) boxes.push_back(*box);
    return boxes;
}

std::optional<Subject> DrawList::subjectAt(QPointF point) const {
    // What lies within something else is drawn after it.
    for (const auto& [subject, box] : places | std::views::reverse)
        if (box.contains(point / scale)) return subject;
    const Hit hit = hitAt(point);
    if (hit.block) return Subject::block(*hit.block);
    return hit.sm ? std::optional(Subject::sm(*hit.sm)) : std::nullopt;
}

double Text::leftFor(double width) const {
    if (alignment == Qt::AlignLeft) return box.left();
    const double slack = box.width() - width;
    return box.left() + (alignment == Qt::AlignRight ? slack : slack / 2);
}

TextPlace DrawList::textAt(QPointF point) const {
    point /= scale;
    for (const auto& layer : layers) {
        for (const auto& mark : layer.marks) {
            const auto* line = std::get_if<Text>(&mark);
            if (!line || line->readsUpwards || !line->box.contains(point)) continue;
            const double x = point.x() - line->leftFor(std::min(line->style.widthOf(line->text), line->box.width()));
            for (qsizetype place = 0; x >= 0 && place < line->text.size(); ++place)
                if (line->style.widthOf(line->text.left(place + 1)) > x) return {line->text, place};
        }
    }
    return {};
}

void DrawList::legend(const std::function<void()>& draw) {
    const auto clip = layers.back().clip;
    layers.push_back({clip, true});
    draw();
    clipTo(clip);
}

void DrawList::keys(QRectF row, const std::vector<std::pair<QColor, QString>>& entries, const QString& remark,
                    const QColor& ink) {
    const TextStyle style{ink, 10};
    double spare = row.width();
    for (const auto& [colour, name] : entries) spare -= 14 + style.widthOf(name);
    const double gap = std::clamp(std::floor(spare / static_cast<double>(entries.size())), 3.0, 12.0);
    legend([&] {
        for (const auto& [colour, name] : entries) {
            fill({row.left(), std::round(row.center().y() - 5), 10, 10}, colour, 2);
            text(row.adjusted(14, 0, 0, 0), name, style);
            row.setLeft(std::round(row.left() + 14 + gap + style.widthOf(name)));
        }
        if (style.widthOf(remark) < row.width()) text(row, remark, style, Qt::AlignRight);
    });
}

std::size_t DrawList::quadCount() const {
    std::size_t count = 0;
    for (const auto& layer : layers) count += layer.quads.size();
    return count;
}

void DrawList::fill(const QRectF& box, QRgb colour, double radius) {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    if (box.isEmpty()) return;
    layers.back().quads.push_back({narrow(box.x()), narrow(box.y()), narrow(box.width()), narrow(box.height()),
                                   narrow(std::min({radius, box.width() / 2, box.height() / 2})), colour});
}

void DrawList::panel(const QRectF& box, const QColor& colour, const QColor& border, double radius) {
    fill(box, border, radius);
    fill(box.adjusted(1, 1, -1, -1), colour, radius - 1);
}

void DrawList::cover(const QRectF& box, const QColor& colour, double radius) {
    QPainterPath path;
    path.addRoundedRect(box, radius, radius);
    add(Outline{path, QPen(Qt::NoPen), colour});
}

void DrawList::frame(const QRectF& box, const QColor& colour, double width, double radius) {
    QPainterPath path;
    path.addRoundedRect(box, radius, radius);
    add(Outline{path, QPen(colour, width), Qt::NoBrush});
}

void DrawList::text(const QRectF& box, const QString& text, const TextStyle& style, Qt::AlignmentFlag alignment) {
    add(Text{box, text, style, alignment});
}

std::int64_t roundStep(double least) {
    for (std::int64_t power = 1;; power *= 10)
        for (const int digit : {1, 2, 5})
            if (static_cast<double>(digit * power) >= std::min(least, 1e15)) return digit * power;
}

int bestColumns(int count, QSizeF room, double aspect) {
    int best = 1;
    double bestWidth = 0;
    for (int columns = 1; columns <= count; ++columns) {
        const double width = std::min(room.width() / columns, aspect * room.height() / ceilDiv(count, columns));
        if (width <= bestWidth) continue;
        best = columns;
        bestWidth = width;
    }
    return best;
}

} // namespace gg
