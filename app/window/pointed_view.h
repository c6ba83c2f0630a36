#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"

#include <QEvent>
#include <QWidget>

namespace gg {

/// A picture that answers the pointer. The keyboard has a pointer of its own here, so all that a mouse can do, keys
/// can.
class PointedView : public QWidget {
public:
    PointedView(const QString& name, const QString& title);

    /// As DrawList::textAt, for the glossary.
    virtual std::pair<QString, qsizetype> textAt(QPointF point) = 0;

protected:
    virtual QString tipAt(QPointF point) = 0;
    /// Where the keyboard's pointer first appears.
    virtual QPointF firstPoint() { return QRectF(rect()).center(); }
    /// The last thing that `paintEvent` does.
    void paintKeyboardPointer(QPainter& painter, const Theme& theme) const;

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void moveToNext(QPointF direction);
    void send(QEvent::Type type, QPointF point, Qt::MouseButtons held = Qt::NoButton);

    std::optional<QPointF> keyboardPointer_;
};

} // namespace gg
