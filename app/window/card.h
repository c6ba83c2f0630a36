#pragma once

#include "app/window/figure_view.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>

namespace gg {

/// A titled box. Controls go into `header`, after the title, and contents into `body`.
class Card : public QFrame {
public:
    explicit Card(const QString& title);
    /// With a figure's title and note. The caller adds the view to the body, or to something in it.
    Card(Session& session, FigureView& view);

    QHBoxLayout* const header = new QHBoxLayout;
    QVBoxLayout* const body = new QVBoxLayout(this);
};

/// One line of muted text at the right, which gives way to its neighbours and changes without moving them.
class Note : public QWidget {
public:
    Note() { setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred); }

    void setText(const QString& text, const QColor& colour);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString text_;
    QColor colour_;
};

} // namespace gg
