#pragma once

#include "app/figures/steps/array_marks.h"
#include "app/figures/steps/array_window.h"

namespace gg {

/// One array with its title: as numbers if they fit, as a heat map if not, and in its own colours if it is a picture.
class ArrayPanel {
public:
    static constexpr double titleHeight = 20;

    ArrayPanel(const StepScene& scene, const ArrayMarks& marks, steps::Index number, const QRectF& room);

    void draw(DrawList& list) const;
    /// Nothing if the element is out of sight.
    std::optional<QRectF> boxOf(std::int64_t element) const { return window.boxOf(element / channels_); }
    const QRectF& room() const { return room_; }
    /// The part of the room that it has taken.
    QRectF taken() const { return QRectF(room_.topLeft(), window.box.bottomRight()); }

    /// These outlast the scene, for the pointer's sake.
    std::function<Hit(QPointF)> picker() const;
    std::function<ArrayWindow(const StepView&)> windowFinder() const;

    const steps::Index array;

private:
    const StepScene& scene_;
    const ArrayMarks& marks_;
    const steps::Array& declared_;
    const steps::ArrayLook& look_;
    QRectF room_;
    bool isTraced_ = scene_.view.pick.has_value();
    std::int64_t channels_;
    ArrayWindow::Extent extent_;

public:
    const ArrayWindow window;

private:
    QRectF cellsRoom() const;
    ArrayCamera usualCamera() const;
    std::optional<QColor> pixelAt(std::int64_t cell) const;
    std::pair<double, double> range() const;
    void drawTitle(DrawList& list) const;
    void drawCells(DrawList& list) const;
    void drawImage(DrawList& list) const;
    void drawOutlines(DrawList& list) const;
};

/// An element as the stepped block sees it.
struct Seen {
    enum class By {
        Nobody,    ///< It is unwritten, and what it holds does not matter to the block.
        Launch,    ///< It is as it was before the launch.
        Block,     ///< The block has written it, or has read what another wrote.
        OtherBlock ///< A block before this one wrote it.
    };

    By by = By::Nobody;
    steps::Value value; ///< Of its first part
};

Seen seenAt(const Stepped& stepped, const steps::Cell& cell, const steps::Part& part, steps::Time time);

} // namespace gg
