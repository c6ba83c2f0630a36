#pragma once

#include "app/figures/canvas.h"

#include <QBitArray>

namespace gg::page {

/// Finds the boxes in which a figure answers the pointer. A draw list lists some, and has a function for the rest,
/// which a page cannot call. That function is asked here, at each shape and on a lattice between the shapes.
class TargetSearch {
public:
    struct Target {
        QRectF box;
        Hit hit;
    };

    explicit TargetSearch(QSizeF canvas);

    /// Leaves out a box whose answer is known in another way.
    void skip(const QRectF& box);
    /// Where two overlap, the earlier one counts. `room` is the part's card.
    std::vector<Target> find(const Canvas::Part& part, const QRectF& room, bool asksShapes);

    /// How often a figure has answered.
    std::int64_t answerCount() const { return answerCount_; }

private:
    static constexpr int pitch = 8;

    Hit ask(const Canvas::Part& part, QPointF point);
    void askShapes(const Canvas::Part& part, std::vector<Target>& found);
    void askLattice(const Canvas::Part& part, const QRect& cells, std::vector<Target>& found);
    /// Those whose middles lie in the box.
    QRect cellsIn(const QRectF& box) const;
    qsizetype placeOf(int x, int y) const { return qsizetype{y} * cells_.width() + x; }

    QRect cells_;
    QBitArray known_;
    std::int64_t answerCount_ = 0;
};

} // namespace gg::page
