#pragma once

#include "app/window/figure_view.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>

class QComboBox;
class QSplitter;

namespace gg {

/// Of the cards at the left.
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

Card* makeFigureCard(Session& session, const FigureKind& kind);

/// Each part comes with its share of the room. The name is the key that the shares are remembered under.
QSplitter* makeSplitter(const char* name, Qt::Orientation orientation,
                        const std::vector<std::pair<QWidget*, int>>& parts);
void resetShares(QSplitter& splitter);

/// Replaces a box's items only when they differ, since this is called for every run.
void setItems(QComboBox& box, const QStringList& items, int current);

/// A drop-down list that stands for one part of the view.
QComboBox* makeViewChoice(Session& session, const char* name, const QString& tip, const QStringList& items,
                          const std::function<int(const ViewState&)>& get,
                          const std::function<void(ViewState&, int)>& set);

/// One line of muted text at the right, which gives way to its neighbours and changes without moving them.
class Note : public QWidget {
public:
    Note() { setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred); }

    void setText(const QString& text, const QColor& colour);
    /// Asks for the text when it is painted, so that a hidden page costs nothing.
    void follow(std::function<std::pair<QString, QColor>()> source) { source_ = std::move(source); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::function<std::pair<QString, QColor>()> source_;
    QString text_;
    QColor colour_;
};

} // namespace gg
