#include "app/window/widgets/pointed_view.h"

#include "app/render/paint.h"
#include "app/window/widgets/style.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace gg {

PointedView::PointedView(QString sheet, const QString& title) : sheet_(std::move(sheet)) {
    setAccessibleName(title);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

bool PointedView::event(QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress && event->spontaneous()) {
        keyboardPointer_.reset();
        update();
    }
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString tip = tipAt(help->pos());
    QToolTip::showText(help->globalPos(), plainTip(tip), this, QRect(help->pos(), QSize(1, 1)));
    event->setAccepted(!tip.isEmpty()); // The window may still find a term of the glossary here.
    return true;
}

void PointedView::send(QEvent::Type type, QPointF point, Qt::MouseButtons held) {
    QMouseEvent mouse(type, point, mapToGlobal(point), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held,
                      {});
    event(&mouse);
}

/// Moves the pointer on until something else lies under it. If nothing does, it moves a fixed distance.
void PointedView::moveToNext(QPointF direction) {
    const QRectF inside = QRectF(rect()).adjusted(1, 1, -2, -2);
    QPointF& point = keyboardPointer_.value();
    const QString here = tipAt(point);
    QPointF next = point + direction;
    for (QString tip; inside.contains(next) && ((tip = tipAt(next)).isEmpty() || tip == here);) next += direction;
    if (!inside.contains(next)) next = point + 16 * direction;
    if (inside.contains(next)) point = next;
    if (hasMouseTracking()) send(QEvent::MouseMove, point);
}

void PointedView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const auto arrow = directions.find(event->key());
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    int notches = 0;
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal) notches = 1;
    if (event->key() == Qt::Key_Minus) notches = -1;
    if (arrow == directions.end() && !isEnter && notches == 0) return QWidget::keyPressEvent(event);

    if (!keyboardPointer_) keyboardPointer_ = firstPoint();
    const QPointF point = *keyboardPointer_;
    const bool isShifted = event->modifiers().testFlag(Qt::ShiftModifier);
    if (notches != 0) {
        QWheelEvent wheel(point, mapToGlobal(point), {}, {0, notches * QWheelEvent::DefaultDeltasPerStep}, Qt::NoButton,
                          Qt::NoModifier, Qt::NoScrollPhase, false);
        QWidget::event(&wheel);
    } else if (isEnter && isShifted) {
        send(QEvent::MouseButtonDblClick, point, Qt::LeftButton);
    } else if (isEnter || isShifted) {
        const QPointF to = isEnter ? point : point - 40 * arrow->second;
        send(QEvent::MouseButtonPress, point, Qt::LeftButton);
        send(QEvent::MouseMove, to, Qt::LeftButton);
        send(QEvent::MouseButtonRelease, to);
    } else {
        moveToNext(arrow->second);
    }
    const QString tip = tipAt(*keyboardPointer_);
    setAccessibleDescription(tip);
    QToolTip::showText(mapToGlobal(keyboardPointer_->toPoint()), plainTip(tip), this);
    update();
}

void PointedView::focusInEvent(QFocusEvent* event) {
    if (event->reason() != Qt::TabFocusReason && event->reason() != Qt::BacktabFocusReason) return;
    keyboardPointer_ = firstPoint();
    update();
}

void PointedView::focusOutEvent(QFocusEvent*) {
    if (std::exchange(keyboardPointer_, std::nullopt)) update();
}

void PointedView::paintList(const DrawList& list, const Theme& theme, const std::vector<Callout>& callouts) {
    paintImage(imageOf(list, size(), devicePixelRatioF(), theme.card), list, theme, callouts);
}

void PointedView::paintImage(const QImage& image, const DrawList& list, const Theme& theme,
                             const std::vector<Callout>& callouts) {
    QPainter painter(this);
    painter.drawImage(QPoint(), image);
    if (!callouts.empty()) paint(painter, notesFigure(callouts, std::array{Canvas::Part{{}, list}}, theme, rect()));
    paintKeyboardPointer(painter, theme);
}

void PointedView::paintKeyboardPointer(QPainter& painter, const Theme& theme) const {
    if (!keyboardPointer_) return;
    painter.resetTransform();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme.accent, 1));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    for (const QPen& pen : {QPen(theme.card, 4), QPen(theme.ink, 1.5)}) {
        painter.setPen(pen);
        painter.drawEllipse(*keyboardPointer_, 7, 7);
    }
}

} // namespace gg
