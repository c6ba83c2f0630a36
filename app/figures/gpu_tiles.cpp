#include "app/figures/gpu_tiles.h"

#include "app/figures/block_colours.h"
#include "app/figures/sm_table.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <cmath>

namespace gg {
namespace {

constexpr double queueHeight = 24, gpcTextHeight = 17;

SmTable tableFor(const Run& run, QSizeF room) {
    constexpr double aspect = 1.1;
    const std::vector<int>& sms = run.shown.sms;
    const int plain = bestColumns(static_cast<int>(sms.size()), room, aspect);
    SmTable best(run, sms, plain);
    const auto sizeIn = [&](const SmTable& table) {
        return timesItFits({aspect * table.columns, 1.0 * table.rows}, room);
    };
    for (int columns = 2 * plain; columns > plain / 2 && !best.gpcs.empty(); --columns)
        if (SmTable table(run, sms, columns); sizeIn(table) > sizeIn(best)) best = std::move(table);
    return best;
}

/// One tile for each SM, and in it one cell for each slot.
class TileLayout {
public:
    TileLayout(const Run& run, QSizeF figure) {
        const QSizeF room(figure.width() - 4,
                          figure.height() - queueHeight - 6 - (run.shown.gpcs.empty() ? 0 : gpcTextHeight));
        table = tableFor(run, room);
        pitch_ = step_ = {room.width() / table.columns, room.height() / table.rows};
        // The tiles of a GPC move closer together, which leaves room for its rim.
        for (const QRect& cells : table.gpcs)
            pitch_ = pitch_.boundedTo(step_ - 2 * QSizeF(rim / cells.width(), rim / cells.height()));
        labelHeight =
            pitch_.height() < 22 || pitch_.width() < 24 ? 0 : std::clamp(std::floor(pitch_.height() * 0.3), 9.0, 18.0);
        const double padding = pitch_.width() < 34 ? 5 : pitch_.width() / 6;
        const QSizeF inside(pitch_.width() - padding, pitch_.height() - labelHeight - padding);
        const int slotCount = run.schedule.slotsPerSm();
        slotColumns_ = bestColumns(slotCount, inside, 1);
        slotRows_ = ceilDiv(slotCount, slotColumns_);
        slotColumns_ = ceilDiv(slotCount, slotRows_);
        const auto fitted = [](double length, int count) { return std::max(1.0, std::floor((length + 1) / count)); };
        cell_ = {fitted(inside.width(), slotColumns_), fitted(inside.height(), slotRows_)};
        cell_ = cell_.boundedTo(QSizeF(std::floor(cell_.height() * 1.6), std::floor(cell_.width() * 1.3)));
    }

    QRectF tile(int row) const {
        const QPoint cell = table.cells[row];
        const auto gpc = std::ranges::find_if(table.gpcs, [&](const auto& it) { return it.contains(cell); });
        return boxOf({cell, cell}, gpc == table.gpcs.end() ? QRect(cell, cell) : *gpc);
    }

    QRectF band(const QRect& gpc) const { return boxOf(gpc, gpc).adjusted(-rim + 1, -rim + 1, rim - 1, rim - 1); }

    QRectF cell(const QRectF& tile, int slot) const {
        const double gap = gapBetweenCells();
        const QSizeF all(slotColumns_ * cell_.width() - gap, slotRows_ * cell_.height() - gap);
        const QPointF first(std::round(tile.center().x() - all.width() / 2),
                            std::floor(tile.center().y() + labelHeight / 2 - all.height() / 2));
        const auto [row, column] = std::div(slot, slotColumns_);
        return {first + QPointF(column * cell_.width(), row * cell_.height()), cell_ - QSizeF(gap, gap)};
    }

    SmTable table;
    double labelHeight = 0;

private:
    static constexpr double rim = 3;

    /// The box of some cells, which keep to the middle of their group.
    QRectF boxOf(const QRect& cells, const QRect& group) const {
        const QPointF middle = QRectF(group).center();
        const auto corner = [&](QPointF at) {
            return QPointF(std::round(2 + middle.x() * step_.width() + (at.x() - middle.x()) * pitch_.width()),
                           std::round(2 + middle.y() * step_.height() + (at.y() - middle.y()) * pitch_.height()));
        };
        const double gap = pitch_.width() < 34 ? 2 : 3;
        return {corner(cells.topLeft()), corner(QRectF(cells).bottomRight()) - QPointF(gap, gap)};
    }

    double gapBetweenCells() const {
        if (cell_.height() < 3) return 0;
        return cell_.height() < 14 ? 1 : 2;
    }

    int slotColumns_ = 1, slotRows_ = 1;
    QSizeF step_, pitch_, cell_; ///< Of the table, of the tiles and of the slots
};

/// The blocks that have not started, the next one first. Returns each one's box.
std::vector<std::pair<QRectF, BlockId>> drawQueue(DrawList& list, const Scene& scene) {
    const auto waiting = scene.run.schedule.waitingAt(scene.view.playheadNs);
    const QRectF row(2, scene.size.height() - queueHeight, scene.size.width() - 6, queueHeight);
    const TextStyle style{scene.theme.muted, 11};
    list.text(row,
              waiting.empty() ? translated("No block is waiting") : qi18n("{} waiting", grouped(std::ssize(waiting))),
              style);

    if (const auto idle = std::ssize(scene.run.schedule.sms()) - std::ssize(scene.run.shown.sms);
        idle > 0 && waiting.empty())
        list.text(row, qi18n("{} got no block", counted(idle, "other SM")), style, Qt::AlignRight);

    constexpr double pitch = 9;
    const double left =
        std::round(row.left() + style.widthOf(qi18n("{} waiting", grouped(scene.run.schedule.blockCount()))) + 10);
    const auto room = static_cast<std::size_t>(std::max(0.0, (row.right() - 12 - left) / pitch));
    std::vector<std::pair<QRectF, BlockId>> boxes;
    for (const BlockId block : waiting.first(std::min(room, waiting.size()))) {
        const QRectF box(left + pitch * static_cast<double>(boxes.size()), std::round(row.center().y() - 4), pitch - 1,
                         pitch - 1);
        list.fill(box,
                  scene.view.selection.block == block ? scene.theme.selection
                                                      : mixed(scene.theme.track, scene.theme.muted, 0.25),
                  1.5);
        boxes.emplace_back(box, block);
    }
    if (waiting.size() > room) list.text(row, "…", style, Qt::AlignRight);
    return boxes;
}

} // namespace

DrawList gpuTiles(const Scene& scene) {
    const Schedule& schedule = scene.run.schedule;
    const Theme& theme = scene.theme;
    const Selection& selection = scene.view.selection;
    const double now = scene.view.playheadNs;
    const TileLayout layout(scene.run, scene.size);
    const BlockColours colours(scene);
    const TextStyle label{theme.muted, static_cast<int>(std::min(layout.labelHeight - 1, 12.0))};

    const QRgb freeSlot = mixed(theme.track, theme.muted, 0.12).rgb();
    DrawList list;
    const auto queue = drawQueue(list, scene);
    auto blockBoxes = queue;
    for (const auto& gpc : layout.table.gpcs) list.fill(layout.band(gpc), gpcShade(theme), 6);
    if (const QString text = gpcText(scene.run); !text.isEmpty())
        list.text({2, scene.size.height() - queueHeight - gpcTextHeight - 1, scene.size.width() - 4, gpcTextHeight},
                  text, {theme.muted, 11});
    const Shape& shape = scene.run.launch.shape;
    const auto isWithSelected = [&](BlockId block) {
        return shape.hasClusters() && selection.block && shape.clusterOf(block) == shape.clusterOf(*selection.block);
    };
    for (int row = 0; const int sm : scene.run.shown.sms) {
        const QRectF tile = layout.tile(row++);
        list.panel(tile, theme.tile, theme.border, std::min(tile.height() / 6, 7.0));
        list.place(Subject::sm(sm), tile);
        if (layout.labelHeight > 0)
            list.text({tile.left() + 3, tile.top() + 1, tile.width() - 3, layout.labelHeight},
                      layout.tile(0).width() > 56 ? qi18n("SM {}", sm) : QString::number(sm), label);
        for (int slot = 0; slot < schedule.slotsPerSm(); ++slot) {
            const QRectF cell = layout.cell(tile, slot);
            const double radius = cell.height() < 5 ? 0 : cell.height() / 6;
            if (const auto block = schedule.blockAt(sm, slot, now)) {
                list.fill(cell,
                          block == selection.block || isWithSelected(*block) ? theme.selection.rgb()
                                                                             : colours.now(*block),
                          radius);
                if (isWithSelected(*block)) list.frame(tile, theme.selection, 1, 5);
                blockBoxes.emplace_back(cell, *block);
            } else if (slot < schedule.occupancy().blocksPerSm) {
                list.fill(cell, freeSlot, radius);
            }
        }
        if (selection.sm != sm) continue;
        list.frame(tile, theme.selection, 2, 5);
        list.anchor = tile.adjusted(-1, -1, 1, 1);
    }

    list.locate = [blockBoxes](const Subject& subject) -> std::optional<QRectF> {
        for (const auto& [box, block] : blockBoxes)
            if (subject == Subject::block(block)) return box;
        return std::nullopt;
    };
    list.pick = [layout, queue, now, &run = scene.run](QPointF point) {
        const auto isOver = [&](const QRectF& box) { return box.adjusted(0, 0, 1, 1).contains(point); };
        for (const auto& [box, block] : queue)
            if (isOver(box)) return blockHit(run, block);
        for (int row = 0; const int sm : run.shown.sms) {
            const QRectF tile = layout.tile(row++);
            if (!tile.contains(point)) continue;
            for (int slot = 0; slot < run.schedule.slotsPerSm(); ++slot)
                if (const auto block =
                        isOver(layout.cell(tile, slot)) ? run.schedule.blockAt(sm, slot, now) : std::nullopt)
                    return blockHit(run, *block);
            return smHit(run, sm, now);
        }
        return Hit();
    };
    return list;
}

} // namespace gg
