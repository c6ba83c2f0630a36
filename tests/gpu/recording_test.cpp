#include "core/analysis/schedule.h"
#include "core/base/numbers.h"
#include "core/lesson/course.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <cstring>

namespace gg::test {
namespace {

void checkOccupancy(const Trace& trace) {
    const Launch& launch = trace.launch();
    const Schedule schedule(launch, trace.device);
    Shape asAsked = launch.shape;
    asAsked.cluster = {}; // The driver's answer for one SM knows nothing of clusters.
    CHECK(occupancyOf(trace.device, launch.resources, asAsked).blocksPerSm == launch.probes.plainBlocksPerSm);
    CHECK(launch.probes.probedBlocksPerSm == launch.probes.plainBlocksPerSm);
    // Warps give back their registers and places as they end, but a block keeps these two to its end.
    for (const auto& limit : schedule.occupancy().limits)
        if (limit.blocks && (limit.id == "shared" || limit.id == "blocks"))
            CHECK(schedule.slotsPerSm() <= *limit.blocks);
}

TEST_CASE("A copy of new contents is timed at the speed of PCIe, and not of the CPU's caches") {
    std::vector<double> slowdowns;
    for (int fill = 0; fill < 9; ++fill) {
        const auto spec = awkward("inPlace", "1", "1", {fmt::format("i32[1<<20]:i+{}", fill)});
        const auto copyIn = [&] { return runOnDevice(spec).trace.all<Copy>().at(0)->durationNs; };
        const std::int64_t first = copyIn();
        slowdowns.push_back(ratioOf(first, copyIn()));
    }
    CHECK(median(slowdowns) < 2);
}

TEST_CASE("The reference cases and the lessons have the driver's occupancy") {
    for (const Json& reference : referenceCases("cases.json")) checkOccupancy(runOnDevice(specOf(reference)).trace);
    for (const Lesson& lesson : builtInCourse().lessons) checkOccupancy(runOnDevice(lesson.launch).trace);
}

TEST_CASE("Occupancy is the driver's for any registers, block size and shared memory") {
    for (const int count : {4, 20, 27, 35, 56, 90, 200}) {
        for (const int threads : {32, 96, 160, 256}) {
            for (const int shared : {0, 5000, 50000}) {
                CAPTURE(count, threads, shared);
                auto spec = awkward(fmt::format("manyRegisters<{}>", count), "5000", std::to_string(threads),
                                    {"f32[5000*256+256]:0", "f32[5000*256]:0", "4"});
                spec.shared = std::to_string(shared);
                checkOccupancy(runOnDevice(spec).trace);
            }
        }
    }
}

TEST_CASE("Each block's record is its own, in any shape") {
    for (const auto& [grid, block] :
         {std::pair{"1000", "33"}, {"31,17", "5,9"}, {"7,5,11", "3,4,7"}, {"300", "4,4,4"}, {"1,1,500", "1"}}) {
        CAPTURE(grid, block);
        const auto [trace, dumps] =
            runOnDevice(awkward("noteSm", grid, block, {"i32[grid.x*grid.y*grid.z]:-1"}), {"out"});
        std::vector<int> recorded;
        for (const auto& record : trace.launch().blocks) recorded.push_back(record.sm);
        std::vector<int> noted(recorded.size());
        std::memcpy(noted.data(), dumps[0].bytes.data(), dumps[0].bytes.size());
        CHECK(recorded == noted);
    }
}

TEST_CASE("A block ends when its last thread does") {
    for (const int slow : {0, 1, 31, 32, 70, 104}) {
        const Trace trace =
            runOnDevice(awkward("oneSlowThread", "20,3", "7,5,3", {std::to_string(slow), "30000"})).trace;
        CAPTURE(slow);
        CHECK(Schedule(trace.launch(), trace.device).shortestNs() >= 30000 - trace.launch().probes.timerStepNs);
    }
}

TEST_CASE("The GPU's detail is the simulator's") {
    Runner simulator;
    for (const auto& spec : contrastingCases()) {
        CAPTURE(spec.kernel);
        const DetailOptions options{{}, ElementId{0, 5}};
        const Detail measured = detailOf(spec, options);
        const Detail simulated = simulator.inspect(spec, {"sim:h100", {.detail = options}});
        checkSameRecords(measured, simulated);
        CHECK((measured.buffers == simulated.buffers));
    }
}

TEST_CASE("Each level of memory measures slower than the one above it") {
    const Measurements found = Runner().measure("gpu");
    CHECK(found.shared.latencyNs < found.l2.latencyNs);
    CHECK(found.l1.latencyNs < found.l2.latencyNs);
    CHECK(found.l2.latencyNs < found.global.latencyNs);
    CHECK(found.l1.gbPerSecond > found.l2.gbPerSecond);
    CHECK(found.l2.gbPerSecond > found.global.gbPerSecond);
    CHECK(found.global.gbPerSecond > found.pcie.gbPerSecond);
}

TEST_CASE("With a coarse timer, cycle counts give short blocks their length") {
    const auto spec = awkward("oneSlowThread", "3000", "64", {"40", "300"});
    const auto lengths = [&](std::int64_t roundingNs) {
        const Trace trace = runOnDevice(spec, {}, {.timerRoundingNs = roundingNs}).trace;
        std::vector<std::int64_t> durations;
        for (const auto& block : trace.launch().blocks) durations.push_back(block.durationNs());
        if (roundingNs > 0) CHECK(trace.launch().probes.usedCycles);
        return durations;
    };
    const auto refined = lengths(1024);
    CHECK(std::ranges::min(refined) >= 250);
    CHECK(std::abs(median(refined) - median(lengths(0))) < 150);
}

} // namespace
} // namespace gg::test
