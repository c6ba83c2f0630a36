#pragma once

#include "app/figures/steps/step_view.h"

#include <QRectF>

namespace gg {

/// The cells of an array that are in sight, and where each lies. A cell is an element, or a pixel with its channels.
class ArrayWindow {
public:
    struct Extent {
        std::int64_t cells = 0;
        std::int64_t width = 0; ///< Of a matrix's rows. A list has 0, and is wrapped to suit the box.
        bool isSquare = false;  ///< Whether its cells must be
    };

    /// The camera's span must not be 0.
    ArrayWindow(const Extent& extent, const ArrayCamera& camera, const QRectF& room);

    /// What is -1 lies outside the window or the array.
    std::int64_t cellAt(std::int64_t row, std::int64_t column) const;
    std::int64_t cellAt(QPointF point) const;
    /// Nothing if the cell is out of sight.
    std::optional<QRectF> boxOf(std::int64_t cell) const;
    QRectF boxAt(std::int64_t row, std::int64_t column) const;
    /// The smallest rectangle of rows and columns that holds the cells, cut to the window. It may be empty.
    QRectF boxAround(std::span<const std::int64_t> cells) const;
    bool showsAll() const { return rows * columns >= extent_.cells; }

    ArrayCamera zoomed(int notches, QPointF about) const;
    ArrayCamera panned(QPointF by) const;

    std::int64_t width = 1; ///< Cells from one row to the next
    std::int64_t firstRow = 0, firstColumn = 0, rows = 1, columns = 1;
    QSizeF cell;
    QRectF box; ///< What the cells fill

private:
    void layOutList(const QRectF& room);
    void layOutMatrix(const QRectF& room);
    std::int64_t cellNear(double row, double column) const;

    Extent extent_;
    ArrayCamera camera_;
};

} // namespace gg
