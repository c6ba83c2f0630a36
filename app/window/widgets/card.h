#pragma once

#include "app/window/widgets/figure_view.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>

class QComboBox;

namespace gg {

/// The width of the cards at the left.
constexpr int sideWidth = 288;

/// A titled box. Controls go into `header`, after the title, and contents into `body`.
class Card : public QFrame {
public:
    explicit Card(const QString& title);
    /// With a figure's title and note. The caller adds the view to the body, or to something in it.
    Card(Session& session, const FigureKind& kind);

    /// Puts a control after the title and those before it.
    void addControl(QWidget* control) { header->insertWidget(header->count() - 1, control); }

    /// Fills the body of a card at the left. Its width is the same with and without the scroll bar, so a slider never
    /// moves under the pointer.
    QVBoxLayout* addScrollingColumn();

    QHBoxLayout* const header = new QHBoxLayout;
    QVBoxLayout* const body = new QVBoxLayout(this);
};

/// Replaces a box's items only when they differ, since this is called for every run.
void setItems(QComboBox& box, const QStringList& items, int current);

/// A drop-down list that stands for one part of the view.
QComboBox* makeViewChoice(Session& session, const QString& tip, const QStringList& items,
                          const std::function<int(const ViewState&)>& get,
                          const std::function<void(ViewState&, int)>& set);

/// Lies on a card, and has its colour. When something on it changes, the card's rounded frame and all that lies under
/// that need not be painted again.
class CardSurface : public QWidget {
public:
    CardSurface() { setAttribute(Qt::WA_OpaquePaintEvent); }

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// One line of muted text at the right, which gives way to its neighbours and changes without moving them.
class HeaderNote : public CardSurface {
public:
    HeaderNote() { setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred); }

    void setText(const QString& text, const QColor& colour);
    /// Asks for the text when it is painted, so that a hidden page costs nothing. The note is painted again whenever
    /// the view changes.
    void follow(const View& view, std::function<QString()> source);
    /// The same for a figure's note, which also tells when the figure is an estimate.
    void follow(const View& view, const FigureKind& kind);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::function<void()> refresh_; ///< Sets the text and the colour
    QString text_;
    QColor colour_;
};

} // namespace gg
