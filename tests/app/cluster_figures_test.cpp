#include "app/figures/grid_layout.h"
#include "app/figures/sm_table.h"
#include "core/run/runner.h"
#include "tests/support/catch.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

TEST_CASE("A cluster's frame holds its own blocks, and no others", "[clusters]") {
    for (const Shape& shape : {Shape{{8}, {4}, 0, {2}},
                               {{60}, {64}, 0, {6}},
                               {{300}, {32}, 0, {3}},
                               {{6, 8}, {8, 8}, 0, {2, 4}},
                               {{4, 2, 4}, {32}, 0, {2, 1, 2}}}) {
        CAPTURE(chevronText(shape));
        const GridLayout layout(shape, figureSize, {});
        int misplaced = 0;
        for (BlockId block = 0; block < shape.grid.volume(); ++block) {
            const QRectF box = layout.blockBox(block);
            misplaced +=
                int{layout.blockAt(box.topLeft() + QPointF(1, 1)) != block || !layout.clusterBox(block).contains(box)};
            for (BlockId other = 0; other < shape.grid.volume(); ++other)
                misplaced += int{shape.clusterOf(other) != shape.clusterOf(block) &&
                                 layout.clusterBox(other).intersects(layout.clusterBox(block))};
        }
        CHECK(misplaced == 0);
    }
}

TEST_CASE("The GPU draws the SMs of each cluster together", "[clusters]") {
    Runner runner;
    const Run run(runner.run(clusterCase("relay", "4", 512), {"sim:h100"}).trace);
    for (const int columns : {5, 18, 40}) {
        const SmTable table(run, run.shown.sms, columns);
        REQUIRE(table.gpcs.size() == 8);
        const auto gpcOf = [&](BlockId block) {
            const QPoint cell = table.cells.at(run.launch.blocks[block].sm);
            return std::ranges::find_if(table.gpcs, [&](const QRect& gpc) { return gpc.contains(cell); });
        };
        for (BlockId block = 0; block < 512; ++block) REQUIRE(gpcOf(block) == gpcOf(block / 4 * 4));
    }
    const ViewState view{.playheadNs = static_cast<double>(run.launch.blocks[9].startNs),
                         .selection = selectionOf(run, 9)};
    const DrawList gpu = drawn(figures::gpu, run, view);
    CHECK(quadCount(gpu, Theme::light().selection) == 4);
    CHECK(gpu.pick(gpu.anchor.value().center()).sm == run.launch.blocks[9].sm);
    CHECK_THAT(allText(gpu), has("GPC"));
    CHECK_THAT(blockHit(run, 9).tip.toStdString(), has("Rank 1 in cluster 2"));
}

} // namespace
} // namespace gg::test
