#include "app/figures/block_colours.h"
#include "app/figures/figures.h"
#include "app/figures/grid_layout.h"
#include "app/figures/pointed_thread.h"

namespace gg {
namespace {

constexpr double mostShapes = 20000;

class GridPainter {
public:
    explicit GridPainter(const Scene& scene)
        : scene_(scene), grid_(scene.run.launch.shape.grid),
          layout_(scene.run.launch.shape, scene.size, scene.view.grid), colours_(scene),
          visible_(layout_.bounds() & layout_.area()) {}

    DrawList draw() && {
        if (grid_.z > 1)
            drawSheetNames();
        else if (!layout_.hasCaptions())
            drawAxes();
        const auto pointed = pointedThread();
        const QRectF foot(0, scene_.size.height() - BlockColours::legendHeight, scene_.size.width(),
                          BlockColours::legendHeight);
        if (pointed)
            drawIndexArithmetic(list_, scene_, foot, pointed->first, pointed->second);
        else
            colours_.drawLegend(list_, foot);

        list_.clipTo(layout_.area().adjusted(-4, -4, 2, 3));
        const QSizeF cell(layout_.across().cell, layout_.down().cell);
        const double shapes = visible_.width() * visible_.height() / (cell.width() * cell.height());
        if (shapes > mostShapes || std::min(cell.width(), cell.height()) < 1)
            drawAsPicture();
        else
            drawAsShapes();
        drawSelection();
        if (pointed) list_.frame(layout_.cardOf(pointed->first).threadBox(pointed->second), scene_.theme.ink, 2, 2);

        list_.pick = [layout = layout_, &run = scene_.run](QPointF point) {
            const auto block = layout.blockAt(point);
            Hit hit = block ? blockHit(run, *block) : Hit();
            if (layout.showsThreads()) hit.tip.clear(); // It would hide the threads.
            return hit;
        };
        list_.locate = [layout = layout_, count = grid_.volume()](const Subject& subject) -> std::optional<QRectF> {
            if (subject.kind != Subject::Kind::Block || subject.index >= count) return std::nullopt;
            const QRectF box = layout.blockBox(subject.index);
            return layout.area().contains(box.center()) ? std::optional(box) : std::nullopt;
        };
        return std::move(list_);
    }

private:
    std::optional<std::pair<BlockId, std::int64_t>> pointedThread() const {
        const auto block = scene_.pointer ? layout_.blockAt(*scene_.pointer) : std::nullopt;
        const auto thread = block && scene_.pointer ? layout_.cardOf(*block).threadAt(*scene_.pointer) : std::nullopt;
        return block && thread ? std::optional(std::pair(*block, *thread)) : std::nullopt;
    }

    void drawAxes() {
        const TextStyle style{scene_.theme.muted, scene_.run.isSmall() ? 12 : 10};
        const bool wrapped = grid_.dimensions() == 1;
        const auto forEachTick = [](const GridLayout::Axis& axis, double from, double to, double spacing,
                                    const auto& draw) {
            const auto step = roundStep(spacing / axis.cell);
            for (auto index = static_cast<std::int64_t>(std::max(0.0, (from - axis.origin) / axis.cell)) / step * step;
                 index < axis.cells; index += step) {
                const double middle = axis.positionOf({0, index}) + axis.cell / 2;
                if (middle > to) break;
                if (middle >= from) draw(index, middle);
            }
        };
        forEachTick(layout_.across(), visible_.left(), scene_.size.width() - 14, 44, [&](std::int64_t index, double x) {
            const QString label = wrapped ? QString("+%1").arg(index) : QString(index == 0 ? "x=%1" : "%1").arg(index);
            list_.text({x - 30, visible_.top() - 16, 60, 14}, label, style, Qt::AlignHCenter);
        });
        forEachTick(layout_.down(), visible_.top(), visible_.bottom(), 30, [&](std::int64_t index, double y) {
            const QString label = wrapped ? QString::number(index * layout_.across().cells)
                                          : QString(index == 0 ? "y=%1" : "%1").arg(index);
            list_.text({visible_.left() - 85, y - 7, 80, 14}, label, style, Qt::AlignRight);
        });
    }

    void drawSheetNames() {
        const auto &across = layout_.across(), &down = layout_.down();
        if (across.pitch() < 40 || (down.sheets > 1 && down.gap < 11)) return;
        for (std::int64_t z = 0; z < grid_.z; ++z) {
            const QPointF corner(across.positionOf({z % across.sheets, 0}), down.positionOf({z / across.sheets, 0}));
            if (layout_.area().adjusted(-1, -1, 0, 0).contains(corner))
                list_.text({corner - QPointF(0, 14), QSizeF(across.pitch(), 13)}, QString("z = %1").arg(z),
                           {scene_.theme.muted, 10});
        }
    }

    void drawAsShapes() {
        const auto columns = layout_.across().placesWithin(visible_.left(), visible_.right());
        const bool isLarge = std::min(layout_.across().cell, layout_.down().cell) >= 16;
        const auto rows = layout_.down().placesWithin(visible_.top(), visible_.bottom());
        for (const auto row : rows) {
            for (const auto column : columns) {
                const auto block = layout_.blockAt(column, row);
                if (!block) continue;
                // The first of a cluster's blocks that is in sight draws it.
                const Dim3& cluster = scene_.run.launch.shape.cluster;
                if (isLarge && cluster != Dim3() && (column.cell % cluster.x == 0 || column.cell == columns[0].cell) &&
                    (row.cell % cluster.y == 0 || row.cell == rows[0].cell))
                    drawCluster(*block);
                if (isLarge)
                    drawLarge(*block);
                else
                    list_.fill(layout_.blockBox(*block), colours_.now(*block), layout_.down().cell < 9 ? 0 : 1.5);
            }
        }
    }

    void drawCluster(BlockId block) {
        const QRectF box = layout_.clusterBox(block);
        const double margin = layout_.clusterMargin();
        const Shape& shape = scene_.run.launch.shape;
        const QColor colour = colours_.ofCluster(block);
        list_.frame(box, colour, std::clamp(margin / 3, 1.2, 2.2), 1.2 * margin);
        const TextStyle style{colour, static_cast<int>(std::min(margin + 2, 13.0)), true};
        const QString name = clusterName(shape, block);
        const QRectF plate(box.left() + 1.2 * margin, box.top() - 0.6 * style.size, style.widthOf(name) + 8,
                           1.1 * style.size);
        if (style.size < 10 || plate.right() > box.right() - margin) return;
        list_.cover(plate, scene_.theme.card, 3);
        list_.text(plate, name, style, Qt::AlignHCenter);
    }

    void drawLarge(BlockId block) {
        const BlockCard card = layout_.cardOf(block);
        const QRectF caption(card.box().bottomLeft() + QPointF(-4, 4),
                             QSizeF(card.box().width() + 8, layout_.captionHeight() - 6));
        const TextStyle style{scene_.theme.muted, static_cast<int>(std::min({0.58 * layout_.captionHeight() - 3,
                                                                             caption.width() / 6, 20.0}))};
        const bool hasCaption = style.size >= 9;
        const bool hasSm = scene_.run.schedule.state(block, scene_.view.playheadNs) != BlockState::Waiting;
        card.draw(list_, scene_, block,
                  {.colour = colours_.now(block), .namesSm = hasSm && !hasCaption, .within = layout_.area()});
        if (hasCaption)
            list_.text({caption.topLeft(), QSizeF(caption.width(), std::min(caption.height(), 1.3 * style.size))},
                       stateText(scene_.run, block, scene_.view.playheadNs), style, Qt::AlignHCenter);
    }

    /// Each pixel shows the block at its centre.
    void drawAsPicture() {
        const QRect box = visible_.toAlignedRect();
        const auto placeFor = [](const GridLayout::Axis& axis, int pixel) {
            const double inset = std::min(axis.cell, 1.0) / 2; // A grid thinner than a pixel still gets one.
            return axis.placeAt(
                std::clamp(pixel + 0.5, axis.origin + inset / 2, axis.origin + axis.length() - inset / 2));
        };
        std::vector<std::optional<GridLayout::Axis::Place>> columns;
        for (int x = box.left(); x <= box.right(); ++x) columns.push_back(placeFor(layout_.across(), x));
        QImage image(box.size(), QImage::Format_ARGB32_Premultiplied);
        for (int y = 0; y < box.height(); ++y) {
            const auto row = placeFor(layout_.down(), box.top() + y);
            auto* pixel = reinterpret_cast<QRgb*>(image.scanLine(y));
            for (const auto& column : columns) {
                const auto block = row && column ? layout_.blockAt(*column, *row) : std::nullopt;
                *pixel++ = block ? colours_.now(*block) : 0;
            }
        }
        list_.add(Picture{box, image});
    }

    void drawSelection() {
        const auto& block = scene_.view.selection.block;
        const auto& sm = scene_.view.selection.sm;
        if (block) {
            const QRectF box = layout_.blockBox(*block).adjusted(-2, -2, 2, 2);
            layout_.cardOf(*block).mark(list_, scene_.theme, {});
            if (box.intersects(layout_.area())) list_.anchor = box & layout_.area().adjusted(-3, -3, 2, 3);
        } else if (sm) {
            drawBlocksOf(*sm);
        }
    }

    void drawBlocksOf(int sm) {
        QPainterPath boxes;
        for (int slot = 0; slot < scene_.run.schedule.slotsPerSm(); ++slot)
            for (const BlockId block : scene_.run.schedule.lane(sm, slot))
                if (const QRectF box = layout_.blockBox(block); layout_.area().intersects(box.adjusted(-1, -1, 1, 1)))
                    boxes.addRect(box);
        list_.add(Outline{boxes, QPen(scene_.theme.selection, layout_.across().cell < 4 ? 1 : 2), Qt::NoBrush});
    }

    const Scene& scene_;
    Dim3 grid_;
    GridLayout layout_;
    BlockColours colours_;
    QRectF visible_;
    DrawList list_;
};

} // namespace

DrawList gridFigure(const Scene& scene) { return GridPainter(scene).draw(); }

} // namespace gg
