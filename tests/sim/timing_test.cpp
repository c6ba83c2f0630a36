#include "core/analysis/facts.h"
#include "core/analysis/memory_traffic.h"
#include "core/base/numbers.h"
#include "core/device/presets.h"
#include "core/lesson/course.h"
#include "core/run/calibration.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

double factorBetween(double a, double b) { return std::max(a / b, b / a); }

TEST_CASE("Modelled durations are near a real GPU's, also for kernels that the model was not fitted on", "[large]") {
    Runner runner;
    const Json measured = referenceCases("timing-set.json");
    std::map<bool, std::vector<double>> factors; // By whether it was fitted on them
    const auto compare = [&](const TimedLaunch& launch, const std::string& device, double durationNs) {
        const double modelled = modelledNs(runner, launch, device);
        CAPTURE(launch.name, modelled, durationNs);
        CHECK(factors[launch.isFitted].emplace_back(factorBetween(modelled, durationNs)) <= 2);
    };
    for (const TimedLaunch& launch : timingSet())
        compare(launch, measured["preset"], measured["durationNs"][launch.name]);
    for (const Json& reference : referenceCases("timings.json"))
        compare({reference["name"], true, specOf(reference)}, "sim:h200", reference["durationNs"]);
    for (const auto& [isFitted, own] : factors) CHECK(median(own) <= 1.15);
}

double factOn(const std::string& device, const LaunchSpec& spec, std::string_view id) {
    static Runner runner;
    return findFact(factsOf(runner.run(spec, {device, {.detail = DetailOptions()}}).trace), id)->value;
}

double cyclesOn(const std::string& device, const LaunchSpec& spec) {
    return factOn(device, spec, "time") * preset(device).clockMhz / 1000;
}

TEST_CASE("Scattered stores do not speed up a kernel that waits for global memory", "[large]") {
    const std::string device = GENERATE("sim:t4", "sim:rtx3060");
    LaunchSpec spec = openSource("lesson:x-and-y");
    const double scattered = factOn(device, spec, "time");
    spec.kernel = "columnsOnX";
    CAPTURE(device);
    CHECK(factOn(device, spec, "l2HitRate") == 0);
    CHECK(factOn(device, spec, "time") <= scattered);
}

TEST_CASE("Only an L2 of two halves loses half of its room", "[large]") {
    // Nsight Compute gives 19% for such a launch on an H100.
    const auto [device, hitRate] = GENERATE(std::pair("sim:t4", 1.0), std::pair("sim:rtx3060", 1.0),
                                            std::pair("sim:a100", 0.5), std::pair("sim:h100", 0.19));
    LaunchSpec spec = openSource("lesson:vector-add");
    spec.set("N", std::to_string(preset(device).l2Bytes / 16)); // Three arrays of floats fill three quarters.
    CAPTURE(device);
    CHECK_THAT(factOn(device, spec, "l2HitRate"), Catch::Matchers::WithinAbs(hitRate, 0.05));
}

TEST_CASE("L2's hits are near Nsight Compute's for data that is read, written, spilled or joined in L1", "[large]") {
    const std::string name = GENERATE("read-36-mb", "triad-30-mb", "spill-some", "bitonic-near");
    const auto launches = timingSet();
    RunOptions options{"sim:h100", {.detail = DetailOptions()}};
    options.machineCode = MachineCodeUse::Kept;
    const Trace trace = Runner().run(std::ranges::find(launches, name, &TimedLaunch::name)->spec, options).trace;
    const MemoryTraffic model(trace.launch(), trace.device, Schedule(trace.launch(), trace.device));
    const Json measured = Json::parse(readFile(fixture("reference/hit-rates.json")))["sim:h100"][name];
    CAPTURE(name);
    CHECK_THAT(100 * model.l2HitRate, Catch::Matchers::WithinAbs(measured["l2Percent"], 10));
    CHECK_THAT(static_cast<double>(model.l2) / 1e6,
               Catch::Matchers::WithinRel(measured["megabytesPastL1"].get<double>(), 0.15));
}

TEST_CASE("A preset adds floats as fast as its published lanes allow, and no faster", "[large]") {
    const auto [device, lanes] =
        GENERATE(std::pair("sim:t4", 64), std::pair("sim:a100", 64), std::pair("sim:rtx3060", 128));
    const LaunchSpec spec = openLesson("lesson:occupancy").steps.at(2).after.spec;
    const double share = factOn(device, spec, "flops") / cyclesOn(device, spec) / preset(device).smCount / lanes;
    CAPTURE(device, share);
    CHECK((share > 0.6 && share <= 1));
}

TEST_CASE("On Turing a bank conflict takes two cycles, and on Ampere one") {
    const auto [device, cycles] = GENERATE(std::pair("sim:t4", 2), std::pair("sim:rtx3060", 1));
    LaunchSpec spec = openSource("lesson:transpose");
    spec.kernel = "throughShared";
    spec.set("N", "512");
    const double each = cyclesOn(device, spec) * preset(device).smCount / factOn(device, spec, "sharedBankConflicts");
    CAPTURE(device, each);
    CHECK((each > cycles && each < 2 * cycles));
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
