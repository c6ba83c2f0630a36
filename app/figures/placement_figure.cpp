// A dot for each block: its number across, and its SM down.
#include "app/figures/figures.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg {

DrawList placementFigure(const Scene& scene) {
    const Theme& theme = scene.theme;
    const Run& run = scene.run;
    const Run& other = scene.other ? *scene.other : run;
    const bool isComparable = scene.other && other.launch.shape.grid == run.launch.shape.grid;

    // Later waves show nothing that the first two do not.
    const auto shownOf = [](const Run& it) { return std::min(it.schedule.blockCount(), 2 * it.schedule.capacity()); };
    const std::int64_t columns = std::max(shownOf(run), shownOf(other));
    const int rows = std::max(run.schedule.sms().back(), other.schedule.sms().back()) + 1;
    const QRectF area(50, 6, std::max(scene.size.width() - 60, 10.0), std::max(scene.size.height() - 46, 10.0));
    const auto xOf = [=](std::int64_t block) {
        return area.left() + ratioOf(2 * block + 1, 2 * columns) * area.width();
    };
    const auto yOf = [=](int sm) { return area.top() + (sm + 0.5) / rows * area.height(); };

    DrawList list;
    const TextStyle label{theme.muted, 11};
    list.fill(area.adjusted(-3, -3, 3, 3), theme.tile, 4);
    for (int sm = 0; sm < rows; sm += static_cast<int>(roundStep(26 * rows / area.height())))
        list.text({0, yOf(sm) - 7, area.left() - 5, 14}, qi18n("SM {}", sm), label);
    for (std::int64_t block = 0; block < columns && xOf(block) < area.right() - 14;
         block += roundStep(80 * static_cast<double>(columns) / area.width()))
        list.text({xOf(block) - 40, area.bottom() + 4, 80, 14}, block == 0 ? qi18n("block 0") : qt(grouped(block)),
                  label, Qt::AlignHCenter);

    const double dot =
        std::clamp(std::round(std::sqrt(area.width() * area.height() / static_cast<double>(columns)) / 5), 2.0, 8.0);
    for (BlockId block = 0; block < shownOf(run); ++block) {
        const int sm = run.launch.blocks[block].sm;
        const bool hasMoved = isComparable && other.launch.blocks[block].sm != sm;
        const QRectF box(std::round(xOf(block) - dot / 2), std::round(yOf(sm) - dot / 2), dot, dot);
        list.fill(box, theme.series[hasMoved ? 1 : 0], dot < 4 ? 0 : dot / 2);
        if (scene.view.selection.block == block) list.frame(box.adjusted(-3, -3, 3, 3), theme.selection, 2, dot);
    }
    list.pick = [=, &run, shown = shownOf(run)](QPointF point) {
        for (BlockId block = 0; block < shown; ++block)
            if ((QPointF(xOf(block), yOf(run.launch.blocks[block].sm)) - point).manhattanLength() <= dot + 1)
                return blockHit(run, block);
        return Hit();
    };

    std::vector<std::pair<QColor, QString>> keys{
        {theme.series[0], isComparable ? qi18n("on the same SM in both") : qi18n("a block")}};
    if (isComparable) keys.emplace_back(theme.series[1], qi18n("on another"));
    list.keys({area.left(), scene.size.height() - 18, area.width(), 18}, keys,
              shownOf(run) < run.schedule.blockCount()
                  ? qi18n("the first {} of {}", grouped(shownOf(run)), counted(run.schedule.blockCount(), "block"))
                  : "",
              theme.muted);
    return list;
}

} // namespace gg
