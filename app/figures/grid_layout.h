#pragma once

#include "app/figures/block_card.h"

namespace gg {

/// Where a grid's blocks and their threads lie in a figure. A 1-D grid that does not fit in one row is wrapped, and
/// a 3-D grid is one sheet for each z.
class GridLayout {
public:
    GridLayout(const Shape& shape, QSizeF figure, const GridCamera& camera);

    /// One direction of the layout: sheets of cells, with a gap between sheets.
    struct Axis {
        std::int64_t cells = 1, sheets = 1;
        double origin = 0, cell = 1, gap = 0;

        struct Place {
            std::int64_t sheet, cell;
        };
        double length() const { return static_cast<double>(sheets) * pitch() - gap; }
        double pitch() const { return static_cast<double>(cells) * cell + gap; }
        double positionOf(Place place) const {
            return origin + static_cast<double>(place.sheet) * pitch() + static_cast<double>(place.cell) * cell;
        }
        std::optional<Place> placeAt(double position) const;
        /// The cells that lie at least partly between two positions.
        std::vector<Place> placesWithin(double from, double to) const;
    };

    const QRectF& area() const { return area_; }
    const Axis& across() const { return across_; }
    const Axis& down() const { return down_; }
    QRectF bounds() const { return {across_.origin, down_.origin, across_.length(), down_.length()}; }

    std::optional<BlockId> blockAt(Axis::Place column, Axis::Place row) const {
        const auto sheet = row.sheet * across_.sheets + column.sheet;
        const auto block = (sheet * down_.cells + row.cell) * across_.cells + column.cell;
        return block < shape_.grid.volume() ? std::optional<BlockId>(block) : std::nullopt;
    }

    std::optional<BlockId> blockAt(QPointF point) const;
    QRectF blockBox(BlockId block) const;
    /// The blocks of a cluster move closer together by so much on each side. It is 0 where they are too small for that.
    double clusterMargin() const;
    /// Around the blocks of this one's cluster that are on its sheet, and around their captions.
    QRectF clusterBox(BlockId block) const;

    BlockCard cardOf(BlockId block) const { return {shape_.block, blockBox(block)}; }
    bool showsThreads() const { return cardOf(0).showsThreads(); }
    /// Whether the blocks stand in a row or two, each with a line of text under it, and so need no axes.
    bool hasCaptions() const { return captionShare_ > 0; }
    double captionHeight() const { return captionShare_ * down_.cell; }

    /// The camera after zooming about a point that stays where it is, and after dragging.
    GridCamera zoomed(double factor, QPointF about) const;
    GridCamera panned(QPointF distance) const;
    /// A camera that fills the view with one block.
    GridCamera focusedOn(BlockId block) const;

private:
    void arrange();
    void arrangeFewInRows();
    void look(const GridCamera& camera);
    QPointF shareAt(QPointF point) const;

    Shape shape_;
    QRectF area_;
    GridCamera camera_;
    QSize threadTable_;
    double captionShare_ = 0; ///< Of a cell's height
    Axis across_, down_;
};

} // namespace gg
