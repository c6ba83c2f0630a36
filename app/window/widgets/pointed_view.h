#pragma once

#include "app/figures/notes_figure.h"

#include <QEvent>
#include <QWidget>

namespace gg {

/// A picture that answers the pointer. The keyboard has a pointer of its own here, so all that a mouse can do, keys
/// can.
class PointedView : public QWidget {
public:
    PointedView(QString sheet, const QString& title);

    /// The id of the sheet that exports or presents this view.
    virtual QString sheet() const { return sheet_; }

    /// The character under a point, for the glossary to look up.
    virtual TextPlace textAt(QPointF point) = 0;
    /// What a note made at this point would be on.
    virtual std::optional<Subject> subjectAt(QPointF) { return std::nullopt; }

protected:
    virtual QString tipAt(QPointF point) = 0;
    /// Where the keyboard's pointer first appears.
    virtual QPointF firstPoint() { return QRectF(rect()).center(); }
    /// These paint the whole widget. The image is of the list.
    void paintList(const DrawList& list, const Theme& theme, const std::vector<Callout>& callouts = {});
    void paintImage(const QImage& image, const DrawList& list, const Theme& theme,
                    const std::vector<Callout>& callouts);
    /// A `paintEvent` that paints in another way must call this last.
    void paintKeyboardPointer(QPainter& painter, const Theme& theme) const;

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void moveToNext(QPointF direction);
    void send(QEvent::Type type, QPointF point, Qt::MouseButtons held = Qt::NoButton);

    QString sheet_;
    std::optional<QPointF> keyboardPointer_;
};

} // namespace gg
