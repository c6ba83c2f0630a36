#include "app/figures/block_detail.h"

#include "core/base/text.h"

#include <ranges>

namespace gg {
namespace {

/// As much of a thread's index as fits: all its axes, x alone, or nothing.
int axesThatFit(const Dim3& block, QSizeF box, const TextStyle& style) {
    const QString last = bareIndex(block.volume() - 1, block);
    if (box.height() < style.size) return 0;
    if (style.widthOf(last) + 1 < box.width()) return block.dimensions();
    return style.widthOf(last.section(',', 0, 0)) + 1 < box.width() ? 1 : 0;
}

/// For each warp, the lanes that are known to touch no memory.
std::vector<Mask> idleLanes(const Run& run, BlockId block) {
    std::vector<Mask> idle(run.launch.shape.warpsPerBlock());
    const BlockDetail* lanes = run.launch.detail ? run.launch.detail->find(block) : nullptr;
    for (std::size_t warp = 0; lanes && warp < idle.size(); ++warp) {
        idle[warp] = lanes->warps[warp].omitted == 0 ? allLanes : 0;
        for (const Event& event : lanes->warps[warp].events)
            if (run.launch.detail->sites[event.site].isAccess()) idle[warp] &= ~event.acting;
    }
    return idle;
}

} // namespace

QString bareIndex(std::int64_t linear, const Dim3& size) {
    return qt(indexText(size.indexAt(linear), size)).remove('(').remove(')').remove(' ');
}

void drawThreads(DrawList& list, const Scene& scene, const GridLayout& layout, BlockId block, const QColor& colour) {
    const Shape& shape = scene.run.launch.shape;
    const QRectF box = layout.blockBox(block);
    const QRectF area = layout.threadArea(box);
    const TextStyle heading{inkOn(colour), 11, true};
    const std::vector<Mask> idle = idleLanes(scene.run, block);
    const auto isIdle = [&](std::int64_t thread) {
        return hasLane(idle[thread / laneCount], static_cast<int>(thread % laneCount));
    };
    if (area.top() - box.top() > 10) {
        const QString index = qt(indexText(shape.grid.indexAt(block), shape.grid));
        const QRectF row(box.left() + 6, box.top() + 1, box.width() - 12, 18);
        const auto idlers = std::ranges::count_if(std::views::iota(std::int64_t{0}, shape.block.volume()), isIdle);
        const QString name = box.width() < 190 ? index : qi18n("block {}", index);
        const auto unused = shape.warpsPerBlock() * laneCount - shape.block.volume();
        const QString whole = name + (idlers > 0 ? qi18n(" · {} idle", idlers) : "") +
                              (unused > 0 ? qi18n(" · {} unused", counted(unused, "lane")) : "");
        const bool hasRoomForSm = heading.widthOf(whole) < row.width() - 48;
        list.text(row, heading.widthOf(whole) < row.width() ? whole : name, heading);
        if (box.width() > 130 && (hasRoomForSm || heading.widthOf(whole) >= row.width()))
            list.text(row, qi18n("SM {}", scene.run.launch.blocks[block].sm), {heading.colour, 11}, Qt::AlignRight);
    }

    // Neighbouring warps differ in lightness, which shows their shape whatever the block's colour means.
    const std::array shades{mixed(colour, Qt::white, 0.88), mixed(colour, Qt::white, 0.5)};
    const QSizeF threadSize = layout.threadBox(box, 0).size();
    const int fontSize = threadSize.width() > 44 ? 11 : 9;
    const int axes = axesThatFit(shape.block, threadSize, {{}, fontSize});
    double freeFrom = box.top(); // Where the next warp's label may go
    for (std::int64_t thread = 0; thread < shape.block.volume(); ++thread) {
        const QRectF cell = layout.threadBox(box, thread);
        const auto warp = thread / threadsPerWarp;
        if (thread % threadsPerWarp == 0 && area.left() - box.left() > 10 && cell.top() >= freeFrom &&
            cell.top() + 10 <= box.bottom()) {
            list.text({box.left() + 1, cell.top(), 25, std::max(cell.height(), 10.0)}, QString("w%1").arg(warp),
                      {heading.colour, 10}, Qt::AlignHCenter);
            freeFrom = cell.top() + 11;
        }
        if (!cell.intersects(layout.area())) continue;
        const QColor shade = isIdle(thread) ? mixed(colour, Qt::black, 0.6) : shades[warp % 2];
        list.fill(cell, shade, threadSize.width() > 12 ? 2 : 0);
        const Dim3 index = shape.block.indexAt(thread);
        if (index.z > 0 && index.y == 0)
            list.fill({cell.left(), cell.top() - 2, cell.width() + 1, 3}, mixed(colour, Qt::black, 0.8));
        if (axes == 0) continue;
        QString label = QString::number(index.x);
        for (int axis = 1; axis < axes; ++axis) label += "," + QString::number(index[axis]);
        const bool namesLayer =
            axes < 3 && shape.block.z > 1 && index.y == 0 && index.x == shape.block.x - 1 && cell.width() >= 20;
        list.text(cell.adjusted(-2, 0, 2, 0), namesLayer ? QString("z=%1").arg(index.z) : label,
                  {inkOn(shade), fontSize, namesLayer}, Qt::AlignHCenter);
    }
}

QStringList indexArithmetic(const Shape& shape, BlockId block, std::int64_t thread) {
    const Dim3 blockIndex = shape.grid.indexAt(block);
    const Dim3 threadIndex = shape.block.indexAt(thread);
    QStringList lines{"blockIdx * blockDim + threadIdx"};
    for (int axis = 0; axis < shape.dimensions(); ++axis)
        lines << QString("%1 = %2 * %3 + %4 = %5")
                     .arg(axisNames[axis])
                     .arg(blockIndex[axis])
                     .arg(shape.block[axis])
                     .arg(threadIndex[axis])
                     .arg(blockIndex[axis] * shape.block[axis] + threadIndex[axis]);
    return lines << qi18n("thread {}: warp {}, lane {}", thread, thread / threadsPerWarp, thread % threadsPerWarp);
}

void drawPointedThread(DrawList& list, const Scene& scene, const GridLayout& layout) {
    if (!scene.pointer || !layout.showsThreads()) return;
    const auto block = layout.blockAt(*scene.pointer);
    const auto thread = block ? layout.threadAt(layout.blockBox(*block), *scene.pointer) : std::nullopt;
    if (!block || !thread) return;
    const Theme& theme = scene.theme;
    list.frame(layout.threadBox(layout.blockBox(*block), *thread), theme.ink, 2, 2);

    QStringList lines = indexArithmetic(scene.run.launch.shape, *block, *thread);
    const auto muted = lines.size() - 1;
    if (hasLane(idleLanes(scene.run, *block)[*thread / laneCount], static_cast<int>(*thread % laneCount)))
        lines << translated("idle: it touches no memory");
    constexpr double lineHeight = 17;
    TextStyle style{theme.ink, 12, false, true};
    double width = 0;
    for (const auto& line : lines) width = std::max(width, style.widthOf(line));
    QRectF box(0, 0, width + 22, lineHeight * static_cast<double>(lines.size()) + 12);
    box.moveCenter(layout.area().center());
    if (scene.pointer->y() < layout.area().center().y())
        box.moveBottom(layout.area().bottom() - 6); // Away from the pointer
    else
        box.moveTop(layout.area().top() + 6);
    QPainterPath card;
    card.addRoundedRect(box, 7, 7);
    list.add(Outline{card, QPen(theme.muted, 1), theme.card});
    for (int k = 0; k < lines.size(); ++k) {
        style.colour = k == 0 || k == muted ? theme.muted : theme.ink;
        list.text({box.left() + 10, box.top() + 6 + k * lineHeight, width + 4, lineHeight}, lines[k], style);
    }
}

} // namespace gg
