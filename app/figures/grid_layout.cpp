#include "app/figures/grid_layout.h"

#include "app/figures/block_colours.h"
#include "core/base/numbers.h"

#include <cmath>

namespace gg {
namespace {

constexpr double largestThread = 64; ///< Pixels; zooming stops there

double real(std::int64_t whole) { return static_cast<double>(whole); }

} // namespace

std::optional<GridLayout::Axis::Place> GridLayout::Axis::placeAt(double position) const {
    if (position < origin || position >= origin + length()) return std::nullopt;
    const auto sheet = static_cast<std::int64_t>((position - origin) / pitch());
    const auto index = static_cast<std::int64_t>((position - positionOf({sheet, 0})) / cell);
    return index < cells ? std::optional(Place{sheet, index}) : std::nullopt;
}

std::vector<GridLayout::Axis::Place> GridLayout::Axis::placesWithin(double from, double to) const {
    const auto firstFrom = [&](double start, double step) {
        return static_cast<std::int64_t>(std::max(0.0, (from - start) / step));
    };
    std::vector<Place> places;
    for (auto sheet = firstFrom(origin, pitch()); sheet < sheets && positionOf({sheet, 0}) < to; ++sheet)
        for (auto index = firstFrom(positionOf({sheet, 0}), cell); index < cells && positionOf({sheet, index}) < to;
             ++index)
            places.push_back({sheet, index});
    return places;
}

GridLayout::GridLayout(const Shape& shape, QSizeF figure, const GridCamera& camera)
    : shape_(shape), threadTable_(BlockCard::threadTableOf(shape.block)) {
    const Dim3& grid = shape.grid;
    const bool isFewInRows = isSmallGrid(grid) && grid.dimensions() == 1;
    const auto widestLabel = std::to_string(grid.dimensions() == 1 ? grid.x : grid.y).size();
    const double left = grid.z > 1 || isFewInRows ? 4 : std::max(28.0, 8 + 6.5 * static_cast<double>(widestLabel));
    const double top = isFewInRows ? 4 : 16;
    area_ = {left, top, std::max(figure.width() - left - 2, 20.0),
             std::max(figure.height() - top - 4 - BlockColours::legendHeight, 20.0)};
    if (isFewInRows)
        arrangeFewInRows();
    else
        arrange();
    if (!camera.focus) {
        look(camera);
        return;
    }
    GridLayout whole = *this;
    whole.look({});
    const BlockId block = std::min<std::int64_t>(*camera.focus, grid.volume() - 1);
    const bool isClear = whole.showsThreads() && whole.blockBox(block).width() >= BlockCard::clearWidthOf(shape.block);
    look(isClear ? GridCamera() : whole.focusedOn(block));
}

/// Turns the arrangement into pixels.
void GridLayout::look(const GridCamera& camera) {
    const double threadSize = std::min(across_.cell / threadTable_.width(), down_.cell / threadTable_.height());
    const double widestBlock = largestThread * 1.6 * std::max(threadTable_.width(), 3);
    const double fit =
        std::min({area_.width() / across_.length(), area_.height() / down_.length(), widestBlock / across_.cell});
    camera_ = {std::clamp(camera.zoom, 1.0, std::max(1.0, largestThread / (fit * threadSize))), camera.centre};
    const auto place = [&](Axis& axis, double start, double room, double& centre) {
        axis.cell *= fit * camera_.zoom;
        axis.gap *= fit * camera_.zoom;
        const double margin = std::min(0.5, room / 2 / axis.length()); // The grid cannot be dragged out of sight.
        centre = std::clamp(centre, margin, 1 - margin);
        axis.origin = start + room / 2 - centre * axis.length();
    };
    place(across_, area_.left(), area_.width(), camera_.centre.rx());
    place(down_, area_.top(), area_.height(), camera_.centre.ry());
}

/// One row if its blocks are then clear, or as clear as they can get. Otherwise rows of equal length.
void GridLayout::arrangeFewInRows() {
    constexpr double narrowestName = 56;
    const auto count = static_cast<int>(shape_.grid.x);
    const double aspect = std::min(BlockCard::aspectOf(shape_.block), 3.0);
    const double caption = std::min(0.36, 0.2 * aspect);
    captionShare_ = caption / (1 + caption);
    across_.cell = 1.06 * aspect / (1 + caption);

    const int wrapped = bestColumns(count, area_.size(), across_.cell);
    const double widthWrapped =
        std::min(area_.width() / wrapped, across_.cell * area_.height() / ceilDiv(count, wrapped));
    const bool canShowThreads =
        BlockCard(shape_.block, {0, 0, widthWrapped / 1.06, widthWrapped / 1.06 / aspect}).showsThreads();
    const double needed = canShowThreads ? 1.06 * BlockCard::clearWidthOf(shape_.block) : narrowestName;
    down_.cells = area_.width() / count >= needed ? 1 : ceilDiv(count, wrapped);
    across_.cells = roundUp(ceilDiv<std::int64_t>(count, down_.cells), shape_.cluster.x);
    down_.cells = ceilDiv<std::int64_t>(count, across_.cells);
}

/// Chooses cells, sheets and their proportions, in units of a cell's height.
void GridLayout::arrange() {
    const Dim3& grid = shape_.grid;
    const double areaAspect = area_.width() / area_.height();
    if (grid.dimensions() == 1) {
        const auto columns = static_cast<std::int64_t>(std::ceil(std::sqrt(real(grid.x) * areaAspect)));
        const std::int64_t round = shape_.hasClusters() || columns <= 30 ? shape_.cluster.x : 10;
        across_.cells = std::min(grid.x, roundUp(columns, round));
        down_.cells = ceilDiv(grid.x, across_.cells);
        return;
    }
    across_.cells = grid.x;
    down_.cells = grid.y;
    // Blocks drawn in their own proportions make the grid look like the data under it, unless that wastes the view.
    const auto misfit = [&](double cellAspect) {
        return std::abs(std::log(real(grid.x) * cellAspect / real(grid.y) / areaAspect));
    };
    const double blockAspect = real(shape_.block.x) / real(shape_.block.y * shape_.block.z);
    across_.cell = misfit(blockAspect) < misfit(1) ? blockAspect : 1;
    if (isSmallGrid(grid)) across_.cell = std::min(BlockCard::aspectOf(shape_.block), 3.0);
    if (grid.z == 1) return;
    const QSizeF sheet(across_.length(), down_.length());
    across_.gap = 0.12 * std::sqrt(sheet.width() * sheet.height());
    down_.gap = 2 * across_.gap;
    across_.sheets = bestColumns(static_cast<int>(grid.z), area_.size(), across_.pitch() / down_.pitch());
    down_.sheets = ceilDiv(grid.z, across_.sheets);
}

std::optional<BlockId> GridLayout::blockAt(QPointF point) const {
    const auto column = across_.placeAt(point.x());
    const auto row = down_.placeAt(point.y());
    const auto block = column && row && area_.contains(point) ? blockAt(*column, *row) : std::nullopt;
    for (int rank = 0; block && clusterMargin() > 0 && rank < shape_.cluster.volume(); ++rank)
        if (const auto moved = shape_.blockOf(shape_.clusterOf(*block), rank); blockBox(moved).contains(point))
            return moved;
    return block;
}

QRectF GridLayout::blockBox(BlockId block) const {
    const Dim3 index = Dim3{across_.cells, down_.cells, 1}.indexAt(block);
    QPointF corner(across_.positionOf({index.z % across_.sheets, index.x}),
                   down_.positionOf({index.z / across_.sheets, index.y}));
    QSizeF size(across_.cell, down_.cell);
    if (const double margin = clusterMargin(); margin > 0) {
        const Dim3& cluster = shape_.cluster;
        const QSizeF lost(2 * margin / real(cluster.x), 2 * margin / real(cluster.y));
        corner +=
            {margin - real(index.x % cluster.x) * lost.width(), margin - real(index.y % cluster.y) * lost.height()};
        size -= lost;
    }
    // On whole pixels, so that the gaps are crisp and all alike.
    const auto gap = [&](double cell) {
        if (hasCaptions()) return std::clamp(std::round(0.06 * across_.cell), 1.0, 20.0);
        const double widest = isSmallGrid(shape_.grid) ? 12 : 6;
        return cell < 3.5 ? 0 : std::clamp(std::round(std::min(across_.cell, down_.cell) / 16), 1.0, widest);
    };
    const QPointF gaps(gap(across_.cell), hasCaptions() ? std::round(captionHeight()) : gap(down_.cell));
    const QPointF start(std::round(corner.x()), std::round(corner.y()));
    // Large blocks are all of one size, or a label would fit on some and not on others.
    const QPointF end = isSmallGrid(shape_.grid)
                            ? start + QPointF(std::floor(size.width()), std::floor(size.height()))
                            : QPointF(std::round(corner.x() + size.width()), std::round(corner.y() + size.height()));
    return {start, end - gaps};
}

double GridLayout::clusterMargin() const {
    const double cell = std::min(across_.cell, down_.cell);
    if (!shape_.hasClusters() || cell < 6) return 0;
    return cell < 16 ? 1 : std::clamp(cell / 7, 3.0, 13.0);
}

QRectF GridLayout::clusterBox(BlockId block) const {
    const auto perSheet = static_cast<int>(shape_.cluster.x * shape_.cluster.y);
    const int first = shape_.rankOf(block) / perSheet * perSheet;
    const auto boxOf = [&](int rank) { return blockBox(shape_.blockOf(shape_.clusterOf(block), rank)); };
    const double out = std::round(0.7 * clusterMargin());
    return (boxOf(first) | boxOf(first + perSheet - 1)).adjusted(-out, -out, out, std::max(out, captionHeight()));
}

QPointF GridLayout::shareAt(QPointF point) const {
    return {(point.x() - across_.origin) / across_.length(), (point.y() - down_.origin) / down_.length()};
}

GridCamera GridLayout::zoomed(double factor, QPointF about) const {
    const double largest =
        largestThread / std::min(across_.cell / threadTable_.width(), down_.cell / threadTable_.height());
    factor = std::clamp(factor, 1 / camera_.zoom, std::max(1.0, largest));
    return {camera_.zoom * factor, shareAt(about + (area_.center() - about) / factor)};
}

GridCamera GridLayout::panned(QPointF distance) const { return {camera_.zoom, shareAt(area_.center() - distance)}; }

GridCamera GridLayout::focusedOn(BlockId block) const {
    const double factor = 0.96 * std::min(area_.width() / across_.cell, area_.height() / down_.cell);
    const Dim3 index = Dim3{across_.cells, down_.cells, 1}.indexAt(block);
    return {camera_.zoom * factor, shareAt({across_.positionOf({index.z % across_.sheets, index.x}) + across_.cell / 2,
                                            down_.positionOf({index.z / across_.sheets, index.y}) + down_.cell / 2})};
}

} // namespace gg
