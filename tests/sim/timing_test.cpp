#include "core/analysis/schedule.h"
#include "core/base/numbers.h"
#include "core/lesson/course.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

double factorBetween(double a, double b) { return std::max(a / b, b / a); }

TEST_CASE("Modelled durations are near a real GPU's, also for kernels that the model was not fitted on", "[large]") {
    Runner runner;
    const std::string file = GENERATE("timings.json", "timings-fitted.json", "timings-held-out.json");
    std::vector<double> factors;
    for (const Json& reference : referenceCases(file)) {
        const auto modelled =
            runner.run(specOf(reference), {reference.value("preset", "sim:h200")}).trace.launch().durationNs();
        CAPTURE(file, reference["name"], modelled, reference["durationNs"]);
        CHECK(factors.emplace_back(factorBetween(static_cast<double>(modelled), reference["durationNs"])) <= 2);
    }
    CHECK(median(factors) <= 1.25);
}

TEST_CASE("Blocks go where there is most room, never overfill an SM, and the oldest ends first") {
    const Trace recorded = referenceSchedule(1);
    auto spec = recorded.spec;
    spec.arguments = {{"a", "f32[512*512]:1"}, {"b", "f32[512*512]:1"}, {"c", "f32[512*512]:0"}, {"n", "512"}};
    const Trace trace = runOnDevice(spec).trace;
    const auto& blocks = trace.launch().blocks;
    const Schedule schedule(trace.launch(), trace.device);
    CHECK(schedule.slotsUsed() == schedule.occupancy().blocksPerSm);
    for (int block = 0; block < std::min(schedule.capacity(), schedule.blockCount()); ++block) {
        REQUIRE(schedule.slot(block) == block / trace.device.smCount);
        if (block >= trace.device.smCount) REQUIRE(blocks[block].endNs > blocks[block - trace.device.smCount].endNs);
    }
    const Schedule real(recorded.launch(), recorded.device);
    CHECK(factorBetween(static_cast<double>(schedule.shortestNs()), static_cast<double>(real.shortestNs())) < 1.3);
    CHECK(factorBetween(static_cast<double>(schedule.longestNs()), static_cast<double>(real.longestNs())) < 1.3);
}

TEST_CASE("A sample of blocks estimates the whole launch, is marked, and checks no result") {
    const auto spec = openSource("lesson:matrix-add");
    const Launch whole = runOnDevice(spec).trace.launch();
    const Launch sampled = runOnDevice(spec, {}, {.sampleBlocks = 50}).trace.launch();
    CHECK(sampled.sampledBlocks == 50);
    CHECK(sampled.verdicts.empty());
    CHECK(sampled.blocks.size() == whole.blocks.size());
    CHECK(factorBetween(static_cast<double>(sampled.durationNs()), static_cast<double>(whole.durationNs())) < 1.05);
    CHECK(runOnDevice(spec, {}, {.sampleBlocks = 1 << 20}).trace.launch() == whole);
}

} // namespace
} // namespace gg::test
