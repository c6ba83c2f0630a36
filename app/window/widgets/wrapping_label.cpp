#include "app/window/widgets/wrapping_label.h"

#include <QPainter>
#include <QtMath>

namespace gg {

WrappingLabel::WrappingLabel() {
    setWordWrap(true);
    setMinimumWidth(1); // A long word must not widen the panel.
    lines_.setCacheEnabled(true);
}

bool WrappingLabel::isPlain() const {
    return textFormat() == Qt::PlainText && !textInteractionFlags().testFlag(Qt::TextSelectableByMouse) &&
           alignment() == (Qt::AlignLeft | Qt::AlignVCenter) && !text().isEmpty();
}

QMargins WrappingLabel::rim() const {
    // Within a frame, QLabel indents its text by half a letter.
    return contentsMargins() + QMargins(frameWidth() > 0 ? fontMetrics().horizontalAdvance('x') / 2 : 0, 0, 0, 0);
}

int WrappingLabel::wrap(int room) const {
    if (const QString shown = text().replace('\n', QChar::LineSeparator);
        shown != lines_.text() || font() != lines_.font()) {
        lines_.setText(shown);
        lines_.setFont(font());
    }
    const double leading = QFontMetricsF(font()).leading();
    double height = -leading;
    lines_.beginLayout();
    for (QTextLine line = lines_.createLine(); line.isValid(); line = lines_.createLine()) {
        line.setLineWidth(std::max(1, room - rim().left() - rim().right()));
        line.setPosition({0, std::ceil(height + leading)});
        height = line.y() + line.ascent() + line.descent();
    }
    lines_.endLayout();
    return qCeil(height);
}

int WrappingLabel::heightForWidth(int room) const {
    ensurePolished();
    constexpr std::size_t mostWidths = 8;
    if (const std::tuple asked(text(), font(), contentsMargins());
        std::exchange(measured_, asked) != asked || heights_.size() > mostWidths)
        heights_.clear();
    if (!heights_.contains(room))
        heights_[room] = isPlain() ? wrap(room) + rim().top() + rim().bottom() : QLabel::heightForWidth(room);
    return heights_[room];
}

void WrappingLabel::paintEvent(QPaintEvent* event) {
    if (!isPlain()) return QLabel::paintEvent(event);
    QPainter painter(this);
    drawFrame(&painter);
    painter.setPen(palette().color(foregroundRole()));
    const QRect box = rect() - rim();
    lines_.draw(&painter, box.topLeft() + QPoint(0, (box.height() - wrap(width())) / 2));
}

} // namespace gg
