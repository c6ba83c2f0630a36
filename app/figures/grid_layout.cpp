#include "app/figures/grid_layout.h"

#include "app/figures/block_colours.h"
#include "core/base/numbers.h"

#include <cmath>

namespace gg {
namespace {

constexpr double largestThread = 64; ///< Pixels; zooming stops there

double real(std::int64_t whole) { return static_cast<double>(whole); }

QSize threadTableOf(const Dim3& block) {
    const std::int64_t columns = block.dimensions() == 1 ? std::min(block.x, threadsPerWarp) : block.x;
    return {static_cast<int>(columns), static_cast<int>(ceilDiv(block.volume(), columns))};
}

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
    : shape_(shape), camera_(camera), threadTable_(threadTableOf(shape.block)) {
    const Dim3& grid = shape.grid;
    const auto widestLabel = std::to_string(grid.dimensions() == 1 ? grid.x : grid.y).size();
    const double left = grid.z > 1 ? 0 : std::max(28.0, 8 + 6.5 * static_cast<double>(widestLabel));
    area_ = {left, 16, std::max(figure.width() - left - 2, 20.0),
             std::max(figure.height() - 20 - BlockColours::legendHeight, 20.0)};
    arrange();

    const double fit = std::min(area_.width() / across_.length(), area_.height() / down_.length());
    const double thread = fit * std::min(across_.cell / threadTable_.width(), down_.cell / threadTable_.height());
    camera_.zoom = std::clamp(camera.zoom, 1.0, std::max(1.0, largestThread / thread));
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

/// Chooses cells, sheets and their proportions, in units of a cell's height.
void GridLayout::arrange() {
    const Dim3& grid = shape_.grid;
    const double areaAspect = area_.width() / area_.height();
    const double tableAspect = 1.0 * threadTable_.width() / threadTable_.height();
    if (grid.dimensions() == 1) {
        across_.cell = std::clamp(tableAspect, 1.0, grid.x <= 64 ? 2.0 : 1.0);
        const auto columns = static_cast<std::int64_t>(std::ceil(std::sqrt(real(grid.x) * areaAspect / across_.cell)));
        across_.cells = std::min(grid.x, columns > 30 ? roundUp<std::int64_t>(columns, 10) : columns);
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
    return column && row && area_.contains(point) ? blockAt(*column, *row) : std::nullopt;
}

QRectF GridLayout::blockBox(BlockId block) const {
    const Dim3 index = Dim3{across_.cells, down_.cells, 1}.indexAt(block);
    const QPointF corner(across_.positionOf({index.z % across_.sheets, index.x}),
                         down_.positionOf({index.z / across_.sheets, index.y}));
    // On whole pixels, so that the gaps are crisp and all alike.
    const auto gap = [&](double cell) {
        return cell < 3.5 ? 0 : std::clamp(std::round(std::min(across_.cell, down_.cell) / 16), 1.0, 6.0);
    };
    return {QPointF(std::round(corner.x()), std::round(corner.y())),
            QPointF(std::round(corner.x() + across_.cell) - gap(across_.cell),
                    std::round(corner.y() + down_.cell) - gap(down_.cell))};
}

bool GridLayout::showsThreads() const {
    const QRectF area = threadArea({0, 0, across_.cell, down_.cell});
    return across_.cell >= 48 && area.width() >= 4 * threadTable_.width() && area.height() >= 4 * threadTable_.height();
}

QRectF GridLayout::threadArea(const QRectF& blockBox) const {
    const bool roomForName = down_.cell >= 56 && across_.cell >= 90;
    const bool roomForWarps = roomForName && across_.cell >= 200;
    return blockBox.adjusted(roomForWarps ? 28 : 3, roomForName ? 20 : 3, -3, -3);
}

QRectF GridLayout::threadBox(const QRectF& blockBox, std::int64_t thread) const {
    const QRectF area = threadArea(blockBox);
    const auto corner = [&](std::int64_t column, std::int64_t row) {
        return QPointF(std::round(area.left() + area.width() * real(column) / threadTable_.width()),
                       std::round(area.top() + area.height() * real(row) / threadTable_.height()));
    };
    const auto [row, column] = std::div(thread, std::int64_t{threadTable_.width()});
    return {corner(column, row), corner(column + 1, row + 1) - QPointF(1, 1)};
}

std::optional<std::int64_t> GridLayout::threadAt(const QRectF& blockBox, QPointF point) const {
    const QRectF area = threadArea(blockBox);
    const QPointF inside = point - area.topLeft();
    const auto column = static_cast<std::int64_t>(inside.x() / area.width() * threadTable_.width());
    const auto thread =
        static_cast<std::int64_t>(inside.y() / area.height() * threadTable_.height()) * threadTable_.width() + column;
    if (!area.contains(point) || column >= threadTable_.width() || thread >= shape_.block.volume()) return std::nullopt;
    return thread;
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
