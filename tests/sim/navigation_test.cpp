// Where steps and breakpoints lead.
#include "core/replay/breakpoints.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/stepped_launch.h"

namespace gg::test {
namespace {

using steps::Gait, steps::Position;

struct LoopWithACall : SteppedLaunch {
    LoopWithACall()
        : SteppedLaunch(specOfText(R"(__device__ int square(int x) {
    return x * x;
}
__global__ void k(int* out) {
    int sum = 0;
    for (int k = 0; k < 3; ++k) {
        sum += square(threadIdx.x);
        __syncthreads();
    }
    out[threadIdx.x] = sum;
})",
                                   "1", "64", {"i32[64]:0"})) {}

    int lineAt(const Position& position) const { return replay.timeline.spotOf(position.step).line; }

    std::vector<int> linesBy(Gait gait, Position at = {0, false}) const {
        std::vector<int> lines;
        while ((at = nextPosition(replay, at, gait, 1)) != endOf(replay)) lines.push_back(lineAt(at));
        return lines;
    }
};

TEST_CASE_METHOD(LoopWithACall, "A block's warps go through its lines together, over calls or into them", "[steps]") {
    const auto byLine = linesBy(Gait::Line), byCall = linesBy(Gait::Call);
    CHECK(std::ranges::count(byLine, 7) == 3);
    CHECK(std::ranges::count(byLine, 2) == 0);
    CHECK(std::ranges::count(byCall, 2) == 3);
    CHECK(linesBy(Gait::Barrier) == std::vector{8, 8, 8});

    const Position first = nextPosition(replay, {0, false}, Gait::Cursor, 1, {0, 8});
    CHECK((lineAt(first) == 8 && !first.hasRun));
    const Position second = nextPosition(replay, {first.step}, Gait::Pass, 1);
    CHECK(lineAt(second) == 8);
    CHECK(replay.timeline.passOf(second.step, 40) == 2);
}

TEST_CASE_METHOD(LoopWithACall, "A breakpoint stops where its condition holds, or where its element is written",
                 "[steps]") {
    const steps::Breakpoints atLine{.lines = {{{0, 8}, "threadIdx.x == 37 && sum > 2000"}}};
    const steps::Stop on = nextBreak(replay, {0, false}, endOf(replay), atLine).value();
    CHECK(on.thread == 37);
    CHECK(replay.timeline.passOf(on.position.step, 37) == 2);
    CHECK(replay.timeline.passOf(nextBreak(replay, endOf(replay), {0, false}, atLine).value().position.step, 37) == 3);
    CHECK(!nextBreak(replay, {0, false}, endOf(replay), {.lines = {{{0, 8}, "sum < 0"}}}));
    CHECK_THROWS_WITH(checkCondition(replay, {0, 8}, "total > 1"), has("total"));

    const steps::Stop written = nextBreak(replay, {0, false}, endOf(replay), {.writes = {{0, 50}}}).value();
    CHECK(written.thread == 50);
    CHECK(lineAt(written.position) == 10);
}

TEST_CASE("A race and a fault each open at the moment before, with their threads", "[steps]") {
    const LaunchSpec racy = specOf("kernels/hazards.cu", "noBarrierBeforeReading", "1", "128", {"i32[128]:0"});
    const Finding race = runOnDevice(racy, {}, {.checksHazards = true}).trace.launch().findings.at(0);
    const SteppedLaunch stepped(racy);
    const steps::Stop stop = stopFor(stepped.replay, race).value();
    CHECK(!stop.position.hasRun);
    CHECK((stop.otherThread >= 0 && stop.otherThread != stop.thread && stop.cell));

    const SteppedLaunch faulting(specOfText(R"(__global__ void k(int* out) {
    int i = threadIdx.x;
    out[i] = i;
})",
                                            "1", "64", {"i32[40]:0"}));
    const steps::Stop before = stopFor(faulting.replay, faulting.replay.block.fault.value()).value();
    CHECK(before.thread == 40);
    CHECK(!before.position.hasRun);
    CHECK(faulting.replay.timeline.spotOf(before.position.step).line == 3);
}

} // namespace
} // namespace gg::test
