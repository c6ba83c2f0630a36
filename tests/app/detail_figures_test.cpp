#include "app/figures/focus.h"
#include "app/figures/grid_layout.h"
#include "app/figures/stops.h"
#include "core/lesson/course.h"
#include "core/run/runner.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

Trace simulated(const LaunchSpec& spec) {
    static Runner runner;
    return runner.run(spec, {"sim:h100", {.detail = DetailOptions()}}).trace;
}

/// At the start of one warp of one block.
ViewState inside(const Run& run, BlockId block, int warp) {
    ViewState view{static_cast<double>(run.launch.blocks[block].startNs), selectionOf(run, block)};
    view.selection.warp = warp;
    return view;
}

/// The figure's text at each of the playhead's stops.
std::vector<std::string> stepThrough(const FigureKind& kind, const Run& run, ViewState view, Stride stride) {
    std::vector<std::string> texts;
    for (double before = -1; view.playheadNs != before;
         before = std::exchange(view.playheadNs, nextStop(run, view, stride, 1)))
        texts.push_back(allText(drawn(kind, run, view)));
    return texts;
}

} // namespace

TEST_CASE("A fragment's figure follows the playhead, and says which lane holds an element") {
    const Run run(
        simulated(specOf("kernels/tiles.cu", "throughFragments", "1", "32", {"f16[1024]:i", "f32[256]:0", "72"})));
    ViewState view = inside(run, 0, 0);
    const auto texts = stepThrough(figures::fragments, run, view, Stride::Steps);
    CHECK_THAT(texts.front(), has("the warp loads a fragment|to come"));
    CHECK_THAT(join(texts), has("D = A × B + C") && has("holds 8 of A, 8 of B, 8 of C and D"));
    CHECK_THAT(texts.back(), has("the warp stores a fragment"));

    const DrawList ofA = drawn(figures::fragments, run, view);
    const auto cell = std::ranges::find_if(
        ofA.targets, [](const auto& target) { return target.second.tip.endsWith("element 7 is row 9, column 11"); });
    REQUIRE(cell != ofA.targets.end());
    cell->second.act(view);
    CHECK(view.selection.lane == 5);
}

TEST_CASE("The last warp of 1,000 elements is drawn with 8 lanes, in one sector") {
    const Run run(
        simulated(specOf("kernels/patterns.cu", "guarded", "4", "256", {"f32[1000]:i", "f32[1000]:0", "1000"})));
    const ViewState view = inside(run, 3, 7);
    CHECK_THAT(allText(drawn(figures::warps, run, view)), has("splits 8 | 24") && has("8 active"));
    CHECK_THAT(allText(drawn(figures::coalescing, run, view)),
               has("load from in, 8 lanes × 4 B") && has("1 sector in 1 line|32 of 32 bytes used"));
    CHECK_THAT(allText(drawn(figures::banks, run, view)), has("does not use shared memory"));
    CHECK_THAT(allText(drawn(figures::warps, run, inside(run, 2, 0))), has("Run it again"));

    ViewState zoomed = view;
    zoomed.grid = GridLayout(run.launch.shape, figureSize, {}).focusedOn(3);
    CHECK_THAT(allText(drawn(figures::grid, run, zoomed)), has("block 3|24 idle"));
}

TEST_CASE("A long line of source goes on in the next row") {
    LaunchSpec spec{.source = {"k.cu", "__global__ void k(int* x) { x[0] = " +
                                           join(std::vector<std::string>(14, "x[1]"), " + ") + " + 777; }"},
                    .arguments = {{"x", "i32[2]:0"}}};
    const Run run(simulated(spec));
    CHECK_THAT(allText(drawn(figures::source, run, inside(run, 0, 0))),
               has("x[1] +|    x[1]") || has("x[1]|    + x[1]"));
}

TEST_CASE("A conflict replays a wavefront at a time, a broadcast is named, and back undoes each step") {
    const Run run(simulated(specOf("kernels/patterns.cu", "everyFourth", "1", "64", {"f32[64]:0"})));
    ViewState view = inside(run, 0, 1);
    const std::string all = join(stepThrough(figures::banks, run, view, Stride::Requests));
    for (const int wavefront : {1, 2, 3, 4})
        CHECK_THAT(all, has(fmt::format("Wavefront {} of 4|3 conflicts", wavefront)));
    CHECK_THAT(all, has("Wavefront 1 of 1|no conflict: a word is broadcast"));

    for (int step = 1; step < std::ssize(focusOf(run, view)->path()); ++step) {
        view.playheadNs = nextStop(run, view, Stride::Steps, 1);
        REQUIRE(focusOf(run, view)->moment.step == step);
        ViewState back = view;
        back.playheadNs = nextStop(run, view, Stride::Steps, -1);
        REQUIRE(focusOf(run, back)->moment.step == step - 1);
    }
}

TEST_CASE("No warp leaves a barrier before the last one reaches it, and at most four issue at once") {
    const Run run(simulated(
        specOf("reference/kernels.cu", "transposeShared", "2,2", "32,32", {"f32[4096]:i", "f32[4096]:0", "64"})));
    const BlockStory& story = *run.story(0);
    float lastArrival = 0;
    float firstLeave = HUGE_VALF;
    std::map<float, int> changes;
    for (int warp = 0; warp < 32; ++warp) {
        for (std::size_t step = 0; step < story.paths[warp].size(); ++step) {
            const StepTimes& times = story.timesOf(warp)[step];
            ++changes[times.issue];
            --changes[times.issued];
            if (!story.paths[warp][step].isBarrier) continue;
            lastArrival = std::max(lastArrival, times.stalled);
            firstLeave = std::min(firstLeave, times.end);
        }
    }
    CHECK(lastArrival > 0);
    CHECK(firstLeave >= lastArrival);
    for (int issuing = 0; const auto& [time, change] : changes) REQUIRE((issuing += change) <= 4);
    CHECK_THAT(figures::latency.note(run, {}).toStdString(), has("modelled"));
}

TEST_CASE("The source's margin and the hierarchy's arrows carry the launch's counts") {
    const Run run(simulated(specOf("reference/kernels.cu", "matAddRowsOnX", "2,2", "32,32",
                                   {"f32[4096]:1", "f32[4096]:2", "f32[4096]:0", "64"})));
    ViewState view = inside(run, 0, 0);
    seekEvidence(run, run.findings.at(0), view);
    CHECK_THAT(allText(drawn(figures::source, run, view)), has("384|12.3K") && has("ld.global"));
    CHECK_THAT(allText(drawn(figures::coalescing, run, view)), has("32 sectors in 32 lines|128 of 1,024 bytes used"));
    CHECK_THAT(allText(drawn(figures::hierarchy, run, view)), has("384 KiB|global") && has("≈ modelled"));
}

TEST_CASE("The Data view makes its cells smaller before it crops a block's tile") {
    const Run run(openTrace(dataPath("resources/lessons/recordings/transpose-2-after.ggtrace")));
    ViewState view = inside(run, shownBlock(run, {}), 0);
    view.playheadNs = static_cast<double>(run.schedule.durationNs());
    const DrawList list = figures::data.draw({run, view, Theme::light(), {900, 390}, {}});
    CHECK(quadCount(list, Theme::light().series[1]) == 32 * 32 + 1); // And the legend's key
}

TEST_CASE("Elements that a short grid leaves wrong are marked") {
    auto spec = openSource("lesson:matrix-add");
    spec.set("N", "20");
    spec.freeGrid = Dim3{1, 2};
    const Run run(simulated(spec));
    const auto& cells = run.launch.detail->buffers.at(2).cells;
    CHECK(std::ranges::count(cells, true, &Cell::isWrong) == run.launch.verdicts.at(0).wrong);
    ViewState view = inside(run, 0, 0);
    view.selection.element = {2, 19};
    const DrawList list = drawn(figures::data, run, view);
    CHECK(quadCount(list, Theme::light().bad) > 1);
    CHECK_THAT(allText(list), has("c[19] = 0, which is wrong: 0 loads, 0 stores") && has("No thread touched it"));
}

} // namespace gg::test
