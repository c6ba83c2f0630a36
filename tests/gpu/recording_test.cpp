#include "core/analysis/schedule.h"
#include "core/base/numbers.h"
#include "core/base/process.h"
#include "core/launch/launch_file.h"
#include "core/run/runner.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <cstring>

namespace gg::test {
namespace {

Runner& sharedRunner() {
    static Runner runner;
    return runner;
}

RunOutcome runOnGpu(const LaunchSpec& spec, std::vector<std::string> dumps = {}, RecordOptions options = {}) {
    return sharedRunner().run(spec, {"gpu", options, std::move(dumps)});
}

LaunchSpec awkward(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments) {
    return specOf("kernels/awkward.cu", kernel, grid, block, arguments);
}

void checkResult(LaunchSpec spec, const std::string& buffer, const std::string& expected) {
    spec.expected.push_back({buffer, expected});
    const Trace trace = runOnGpu(spec, {}, {.timeoutSeconds = 2}).trace;
    CAPTURE(spec.kernel);
    REQUIRE(trace.launch().findings.empty());
    CHECK(trace.launch().verdicts.at(0).wrong == 0);
    CHECK(std::ssize(trace.launch().blocks) == trace.launch().shape.grid.volume());
}

void checkOccupancy(const Trace& trace) {
    const Launch& launch = trace.launch();
    const Schedule schedule(launch, trace.device);
    CHECK(schedule.occupancy().blocksPerSm == launch.probes.plainBlocksPerSm);
    CHECK(launch.probes.probedBlocksPerSm == launch.probes.plainBlocksPerSm);
    // Warps give back their registers and places as they end, but a block keeps these two to its end.
    for (const auto& limit : schedule.occupancy().limits)
        if (limit.blocks && (limit.id == "shared" || limit.id == "blocks"))
            CHECK(schedule.slotsPerSm() <= *limit.blocks);
}

TEST_CASE("The reference cases give an H200's results, with the driver's occupancy") {
    const TempFolder folder;
    for (const Json& reference : referenceCases("cases.json")) {
        CAPTURE(reference["name"]);
        const auto [trace, dumps] = runOnGpu(specOf(reference), {reference["output"].dump()});
        writeFile(folder / "output", dumps.at(0).bytes);
        CHECK_THAT(runCommand({"sha256sum", folder / "output"}).output, has(reference["sha256"]));
        checkOccupancy(trace);
    }
}

TEST_CASE("Occupancy is the driver's for any registers, block size and shared memory") {
    for (const int count : {4, 20, 27, 35, 56, 90, 200}) {
        for (const int threads : {32, 96, 160, 256}) {
            for (const int shared : {0, 5000, 50000}) {
                CAPTURE(count, threads, shared);
                auto spec = awkward(fmt::format("manyRegisters<{}>", count), "5000", std::to_string(threads),
                                    {"f32[5000*256+256]:0", "f32[5000*256]:0", "4"});
                spec.shared = std::to_string(shared);
                checkOccupancy(runOnGpu(spec).trace);
            }
        }
    }
}

TEST_CASE("Each block's record is its own, in any shape") {
    for (const auto& [grid, block] :
         {std::pair{"1000", "33"}, {"31,17", "5,9"}, {"7,5,11", "3,4,7"}, {"300", "4,4,4"}, {"1,1,500", "1"}}) {
        CAPTURE(grid, block);
        const auto [trace, dumps] = runOnGpu(awkward("noteSm", grid, block, {"i32[grid.x*grid.y*grid.z]:-1"}), {"out"});
        std::vector<int> recorded;
        for (const auto& record : trace.launch().blocks) recorded.push_back(record.sm);
        std::vector<int> noted(recorded.size());
        std::memcpy(noted.data(), dumps[0].bytes.data(), dumps[0].bytes.size());
        CHECK(recorded == noted);
    }
}

TEST_CASE("A block ends when its last thread does") {
    for (const int slow : {0, 1, 31, 32, 70, 104}) {
        const Trace trace = runOnGpu(awkward("oneSlowThread", "20,3", "7,5,3", {std::to_string(slow), "30000"})).trace;
        CAPTURE(slow);
        CHECK(Schedule(trace.launch(), trace.device).shortestNs() >= 30000 - trace.launch().probes.timerStepNs);
    }
}

TEST_CASE("Probes leave awkward kernels' results as they are") {
    for (const char* n : {"1", "40", "127"}) {
        checkResult(awkward("returnBeforeBarrier", "50", "128", {fmt::format("i32[50*{}]:0", n), n}), "out",
                    fmt::format("1000 + {0} - 1 - i%{0}", n));
    }
    checkResult(awkward("exitInFunction", "9,2", "50", {"i32[900]:0", "7"}), "out", "7");
    checkResult(awkward("exitInAssembly", "9", "50", {"i32[450]:0"}), "out", "i%2 ? 1 : 2");
    checkResult(awkward("recurse", "9", "50", {"i32[450]:0"}), "out", "0xd8532110 >> 4*(i%8) & 15");
    checkResult(specOf("kernels/grid_sync.cu", "", "16", "64", {"i32[16]:0", "i32[16]:0"}), "second", "(i+1)%16");
}

TEST_CASE("A run has the effects of one launch") {
    const auto spec = awkward("inPlace", "4", "64", {"i32[256]:i"});
    checkResult(spec, "data", "i+1");
    CHECK(runOnGpu(spec).trace.output == "launch 11\n");
}

TEST_CASE("A fault is named, and the next run works") {
    const auto checkFault = [](const LaunchSpec& spec, const std::string& kind) {
        const Trace trace = runOnGpu(spec, {}, {.timeoutSeconds = 0.5}).trace;
        REQUIRE(trace.launch().fault());
        CHECK(trace.launch().fault()->kind == kind);
        checkResult(awkward("bounded", "2", "64", {"i32[128]:0"}), "out", "1");
        return *trace.launch().fault();
    };
    checkFault(awkward("wildStore", "1", "1", {"i32[1]:0", "1<<40"}), "out-of-bounds");
    checkFault(awkward("misalignedStore", "1", "1", {"u8[8]:0"}), "misaligned");
    checkFault(awkward("endless", "1", "1", {"i32[1]:0"}), "timeout");
    const auto spec = awkward("failedAssert", "1", "32", {"5"});
    const Finding finding = checkFault(spec, "assert");
    CHECK_THAT(finding.message, has("thread (5,0,0)"));
    CHECK(finding.line == 1 + std::ranges::count(spec.source.text.substr(0, spec.source.text.find("assert(")), '\n'));
}

TEST_CASE("With a coarse timer, cycle counts give short blocks their length") {
    const auto spec = awkward("oneSlowThread", "3000", "64", {"40", "300"});
    const auto lengths = [&](std::int64_t roundingNs) {
        const Trace trace = runOnGpu(spec, {}, {.timerRoundingNs = roundingNs}).trace;
        std::vector<std::int64_t> durations;
        for (const auto& block : trace.launch().blocks) durations.push_back(block.durationNs());
        if (roundingNs > 0) CHECK(trace.launch().probes.usedCycles);
        return durations;
    };
    const auto refined = lengths(1024);
    CHECK(std::ranges::min(refined) >= 250);
    CHECK(std::abs(median(refined) - median(lengths(0))) < 150);
}

TEST_CASE("Every lesson is right as it comes, and wrong on a grid that is too small") {
    for (auto spec : lessons()) {
        CAPTURE(spec.lesson.id);
        const Trace trace = runOnGpu(spec).trace;
        CHECK(trace.launch().verdicts.at(0).wrong == 0);
        checkOccupancy(trace);
        spec.freeGrid = trace.launch().shape.grid;
        spec.freeGrid->x -= 1;
        CHECK(runOnGpu(spec).trace.launch().verdicts.at(0).wrong > 0);
    }
}

} // namespace
} // namespace gg::test
