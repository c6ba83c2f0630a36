#include "app/figures/steps/prose.h"

#include "app/figures/steps/step_scene.h"

namespace gg {

Prose::Prose(DrawList& list, const Theme& theme, QSizeF size, int skipped)
    : list_(list), theme_(theme), size_(size), skipped_(skipped) {}

QRectF Prose::take(double width) {
    if (x_ + width > size_.width() && x_ > indent_) endRow(indent_);
    const QRectF box(std::round(x_), rowHeight * (row_ - skipped_), std::min(width, size_.width() - x_), rowHeight);
    x_ += width;
    return row_ >= skipped_ && box.bottom() <= size_.height() + 2 ? box : QRectF();
}

void Prose::endRow(double indent) {
    row_ += x_ > indent_ ? 1 : 0;
    x_ = indent_ = indent;
}

int Prose::overflow() const {
    return std::max(0, row_ + (x_ > indent_ ? 1 : 0) - static_cast<int>((size_.height() + 2) / rowHeight));
}

void Prose::words(const QString& text, const QColor& colour, bool isBold) {
    const TextStyle style{colour, 12, isBold};
    for (QString rest = text; !rest.isEmpty();) {
        // As much as fits is one piece of text, so that a file keeps it as one.
        const QString line = style.wrapped(rest, size_.width() - x_).first();
        rest = rest.mid(line.size()).trimmed();
        if (const QRectF box = take(std::ceil(style.widthOf(line))); !box.isEmpty()) list_.text(box, line, style);
        x_ += 5;
    }
}

void Prose::code(const QString& text, const QColor& colour) {
    const TextStyle style{colour, 12, false, true};
    if (const QRectF box = take(characterWidth(12) * static_cast<double>(text.size()) + 1); !box.isEmpty())
        list_.text(box, text, style);
    x_ += 5;
}

void Prose::chip(const QString& text, Hit hit, bool isMain) {
    const QRectF box =
        take(std::ceil(characterWidth(12) * static_cast<double>(text.size())) + 12).adjusted(0, 1, 0, -2);
    x_ += 5;
    if (box.isEmpty()) return;
    const QColor colour = isMain ? theme_.selection : theme_.accent;
    list_.fill(box, mixed(theme_.card, colour, 0.11), 5);
    list_.text(box, text, {colour, 12, isMain, true}, Qt::AlignHCenter);
    list_.target(box, std::move(hit));
}

void Prose::link(const QString& text, Hit hit) {
    const TextStyle style{theme_.accent, 12};
    const QRectF box = take(std::ceil(style.widthOf(text)));
    x_ += 10;
    if (box.isEmpty()) return;
    list_.text(box, text, style);
    list_.target(box, std::move(hit));
}

} // namespace gg
