#include "app/figures/block_card.h"

#include "core/base/text.h"

#include <bit>

namespace gg {
namespace {

constexpr int smallestType = 9;

/// The lanes of a warp that touched memory, if the trace knows them. A large launch has the events of a few blocks
/// only, and marking idle threads in just those would make the others look busy.
std::optional<Mask> busyLanes(const Scene& scene, BlockId block, std::int64_t warp) {
    const auto& detail = scene.run.launch.detail;
    if (!detail) return std::nullopt;
    const Shape& shape = scene.run.launch.shape;
    if (!detail->busyLanes.empty()) return detail->busyLanes[block * shape.warpsPerBlock() + warp];
    const bool isFair = std::ssize(detail->blocks) == shape.grid.volume() || scene.view.selection.block == block;
    const BlockDetail* lanes = isFair ? detail->find(block) : nullptr;
    if (!lanes || lanes->warps[warp].omitted != 0) return std::nullopt;
    Mask busy = 0;
    for (const Event& event : lanes->warps[warp].events)
        if (detail->sites[event.site].isAccess()) busy |= event.acting;
    return busy;
}

Mask idleLanes(const Scene& scene, BlockId block, std::int64_t warp) {
    const auto threads = std::min(scene.run.launch.shape.block.volume() - warp * laneCount, threadsPerWarp);
    return static_cast<Mask>(lowBits(~busyLanes(scene, block, warp).value_or(allLanes), static_cast<int>(threads)));
}

/// The largest type, up to `most`, in which so many digits fit across.
int typeSizeFor(qsizetype characters, double width, double most) {
    constexpr double digitWidth = 0.64;
    return static_cast<int>(std::min(most, width / (digitWidth * static_cast<double>(characters))));
}

} // namespace

QString bareIndex(std::int64_t linear, const Dim3& size) {
    return qt(indexText(size.indexAt(linear), size)).remove('(').remove(')').remove(' ');
}

bool isIdle(const Scene& scene, BlockId block, std::int64_t thread) {
    return hasLane(idleLanes(scene, block, thread / laneCount), static_cast<int>(thread % laneCount));
}

QString stateText(const Run& run, BlockId block, double timeNs) {
    switch (run.schedule.state(block, timeNs)) {
    case BlockState::Waiting: return translated("waiting");
    case BlockState::Running: return qi18n("on SM {}", run.launch.blocks[block].sm);
    default: return translated("done");
    }
}

QSize BlockCard::threadTableOf(const Dim3& block) {
    const std::int64_t columns = block.dimensions() == 1 ? std::min(block.x, threadsPerWarp) : block.x;
    return {static_cast<int>(columns), static_cast<int>(ceilDiv(block.volume(), columns))};
}

double BlockCard::aspectOf(const Dim3& block) {
    const QSize table = threadTableOf(block);
    const double width = std::max(table.width() + 0.6, 3.4);
    const double head = std::max({1.2, 0.09 * width, 0.16 * table.height()});
    return std::clamp(width / (table.height() * (table.height() == 1 ? 1.2 : 1) + head + 0.3), 0.5, 6.0);
}

double BlockCard::clearWidthOf(const Dim3& block) {
    const int columns = threadTableOf(block).width();
    return std::max(68.0, 8 + std::min(15.0 * columns, 40 + 6.0 * columns));
}

BlockCard::BlockCard(const Dim3& block, const QRectF& box) : block_(block), box_(box), table_(threadTableOf(block)) {
    const double padding = std::round(std::clamp(0.08 * std::min(box.width(), box.height()), 2.0, 10.0));
    const double share = table_.height() <= 2 ? 0.44 : 0.2;
    const double head = std::round(std::min({std::max(share * box.height(), 17.0), 0.28 * box.width(), 48.0}));
    const bool hasHead = head >= 16 && box.height() >= 2 * head;
    namesWarps_ = block.volume() > threadsPerWarp && hasHead && box.width() >= 7 * table_.width() + 120;
    const QRectF room = box.adjusted(namesWarps_ ? 28 : padding, hasHead ? head : padding, -padding, -padding);
    QSizeF cell(room.width() / table_.width(), room.height() / table_.height());
    if (block.volume() <= threadsPerWarp) cell = cell.boundedTo({1.25 * cell.height(), 1.4 * cell.width()});

    // A name says more than threads do, unless the block is too flat to hold one above them.
    if (std::min(cell.width(), cell.height()) < 4 || (!hasHead && box.width() < 120)) return;
    threads_.setSize({cell.width() * table_.width(), cell.height() * table_.height()});
    threads_.moveCenter(room.center());
    if (hasHead) head_ = {box.left() + padding + 2, box.top() + 1, box.width() - 2 * padding - 3, head - 1};
}

double BlockCard::radius() const {
    const double side = std::min(box_.width(), box_.height());
    return side < 8 ? 0 : std::min(side / 8, 12.0);
}

QRectF BlockCard::threadBox(std::int64_t thread) const {
    const auto corner = [&](std::int64_t column, std::int64_t row) {
        return QPointF(std::round(threads_.left() + threads_.width() * ratioOf(column, table_.width())),
                       std::round(threads_.top() + threads_.height() * ratioOf(row, table_.height())));
    };
    const double gap = std::clamp(std::floor(threads_.width() / table_.width() / 12), 1.0, 6.0);
    const auto [row, column] = std::div(thread, std::int64_t{table_.width()});
    return QRectF(corner(column, row), corner(column + 1, row + 1) - QPointF(gap, gap))
        .translated(std::floor(gap / 2), std::floor(gap / 2));
}

std::optional<std::int64_t> BlockCard::threadAt(QPointF point) const {
    if (!threads_.contains(point)) return std::nullopt;
    const QPointF inside = point - threads_.topLeft();
    const auto column = static_cast<std::int64_t>(inside.x() / threads_.width() * table_.width());
    const auto row = static_cast<std::int64_t>(inside.y() / threads_.height() * table_.height());
    const std::int64_t thread = row * table_.width() + column;
    return column < table_.width() && thread < block_.volume() ? std::optional(thread) : std::nullopt;
}

void BlockCard::draw(DrawList& list, const Scene& scene, BlockId block, const Look& look) const {
    if (look.isFloating)
        list.cover(box_, look.colour, radius());
    else
        list.fill(box_, look.colour, radius());
    if (showsThreads()) {
        if (!head_.isEmpty()) drawHeading(list, scene, block, look);
        return drawThreads(list, scene, block, look);
    }
    // All blocks of a grid are named alike, so the longest name decides.
    const Dim3& grid = scene.run.launch.shape.grid;
    const auto longest = bareIndex(grid.volume() - 1, grid).size();
    const double tallest = std::min(0.6 * box_.height(), 26.0);
    const int spelled = typeSizeFor(longest + 6, box_.width() - 8, tallest);
    const int size = spelled >= 13 ? spelled : typeSizeFor(longest, box_.width() - 3, std::min(tallest, 16.0));
    if (size < smallestType) return;
    const QString index = bareIndex(block, grid);
    list.text(box_, spelled >= 13 ? qi18n("block {}", index) : index, {inkOn(look.colour), size, size >= 12},
              Qt::AlignHCenter);
}

void BlockCard::drawHeading(DrawList& list, const Scene& scene, BlockId block, const Look& look) const {
    const Shape& shape = scene.run.launch.shape;
    TextStyle style{inkOn(look.colour), std::max(11, static_cast<int>(0.52 * head_.height())), true};
    const auto nameOf = [&](std::int64_t linear) { return qt(indexText(shape.grid.indexAt(linear), shape.grid)); };
    const QString longest = look.heading.isEmpty() ? qi18n("block {}", nameOf(shape.grid.volume() - 1)) : look.heading;
    const auto fitting = static_cast<int>(style.size * (head_.width() - 1) / style.widthOf(longest));
    if (fitting >= 10) style.size = std::min(style.size, fitting);
    QString name = fitting >= 10 ? qi18n("block {}", nameOf(block)) : nameOf(block);
    if (!look.heading.isEmpty()) name = look.heading;
    list.text(head_, name, style);

    std::int64_t idle = 0;
    for (std::int64_t warp = 0; warp < shape.warpsPerBlock(); ++warp)
        idle += std::popcount(idleLanes(scene, block, warp));
    const auto unused = shape.warpsPerBlock() * laneCount - shape.block.volume();
    QStringList remarks;
    if (idle > 0) remarks << qi18n("{} idle", idle);
    if (unused > 0 && shape.warpsPerBlock() > 1) remarks << qi18n("{} unused", counted(unused, "lane"));
    if (look.namesCluster && shape.hasClusters()) remarks.prepend(clusterName(shape, block));
    if (look.namesSm) remarks << qi18n("SM {}", scene.run.launch.blocks[block].sm);
    const TextStyle plain{style.colour, std::max(11, style.size * 4 / 5)};
    const QString remark = plain.shortened(remarks.join(" · "), head_.width() - style.widthOf(name) - 10);
    if (!remark.isEmpty()) list.text(head_, remark, plain, Qt::AlignRight);
}

void BlockCard::drawThreads(DrawList& list, const Scene& scene, BlockId block, const Look& look) const {
    // Neighbouring warps differ in lightness, which shows their shape whatever the block's colour means.
    const bool isDim = scene.theme.card.lightness() < 128 && qGray(look.colour.rgb()) < 95;
    const std::array shades{mixed(look.colour, Qt::white, isDim ? 0.2 : 0.94),
                            mixed(look.colour, Qt::white, isDim ? 0.1 : 0.55)};
    const QSizeF size = threadBox(0).size();
    const double radius = size.width() > 12 ? std::min(size.width(), size.height()) / 6 : 0;

    // A thread is labelled with all its axes, with x alone, or not at all.
    const QString last = bareIndex(block_.volume() - 1, block_);
    const double tallest = std::min({std::max(0.5 * size.height(), 10.0), size.height(), 34.0});
    const int whole = typeSizeFor(last.size(), size.width() - (size.width() > 24 ? 5 : 0), tallest);
    const bool namesAllAxes = whole >= smallestType;
    const int type = namesAllAxes ? whole : typeSizeFor(last.section(',', 0, 0).size(), size.width(), tallest);

    Mask idle = 0;
    double freeFrom = box_.top(); // Where the next warp's label may go
    for (std::int64_t thread = 0; thread < block_.volume(); ++thread) {
        const QRectF cell = threadBox(thread);
        const auto [warp, lane] = std::div(thread, threadsPerWarp);
        if (lane == 0) idle = idleLanes(scene, block, warp);
        if (lane == 0 && namesWarps_ && cell.top() >= freeFrom && cell.top() + 10 <= box_.bottom()) {
            list.text({box_.left() + 1, cell.top(), 26, std::max(cell.height(), 10.0)}, QString("w%1").arg(warp),
                      {inkOn(look.colour), 10}, Qt::AlignHCenter);
            freeFrom = cell.top() + 9;
        }
        if (look.within && !cell.intersects(*look.within)) continue;
        const QColor shade =
            hasLane(idle, static_cast<int>(lane)) ? mixed(look.colour, Qt::black, 0.6) : shades[warp % 2];
        if (look.isFloating)
            list.cover(cell, shade, radius);
        else
            list.fill(cell, shade, radius);
        const Dim3 index = block_.indexAt(thread);
        if (index.z > 0 && index.y == 0)
            list.fill({cell.left(), cell.top() - 2, cell.width() + 1, 3}, mixed(look.colour, Qt::black, 0.8));
        if (type < smallestType) continue;
        const bool namesLayer =
            !namesAllAxes && block_.z > 1 && index.y == 0 && index.x == block_.x - 1 && cell.width() >= 20;
        const QString label = namesAllAxes ? bareIndex(thread, block_) : QString::number(index.x);
        list.text(cell.adjusted(-3, 0, 3, 0), namesLayer ? QString("z=%1").arg(index.z) : label,
                  {inkOn(shade), namesLayer ? smallestType : type, namesLayer}, Qt::AlignHCenter);
    }
}

void BlockCard::mark(DrawList& list, const Theme& theme, std::optional<std::int64_t> thread) const {
    const double width = std::clamp(box_.height() / 26, 2.0, 3.5);
    const QRectF around = box_.adjusted(-2, -2, 2, 2);
    list.frame(around, theme.card, width + 2, radius() + 2);
    list.frame(around, theme.selection, width, radius() + 2);
    if (!thread || !showsThreads()) return;
    const QRectF cell = threadBox(*thread);
    const double side = std::min(cell.width(), cell.height());
    list.frame(cell, theme.selection, std::clamp(side / 10, 1.5, 3.5), side / 6);
}

} // namespace gg
