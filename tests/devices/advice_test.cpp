#include "core/analysis/advice.h"
#include "core/base/regex.h"
#include "core/lesson/course.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

std::vector<Finding> adviceOn(const LaunchSpec& spec) {
    const Trace trace = runInDetail(spec);
    return assess(trace.launch(), trace.device, Schedule(trace.launch(), trace.device)).findings;
}

std::string kindsOf(const LaunchSpec& spec) {
    std::vector<std::string> kinds;
    for (const auto& finding : adviceOn(spec)) kinds.emplace_back(nameOf(finding.kind));
    return join(kinds);
}

std::string boundOfKernel(const std::string& body, const std::string& grid, int slowdown = 1) {
    auto spec = pattern("k", grid, "256", {"f32[1<<20]:0"});
    spec.source = {"k.cu", fmt::format("__global__ void k(float* out) {{ {} }}", body)};
    Trace trace = runInDetail(spec);
    for (BlockRecord& block : trace.launch().blocks) block.endNs *= slowdown;
    return assess(trace.launch(), trace.device, Schedule(trace.launch(), trace.device)).bound;
}

} // namespace

TEST_CASE("Of the reference cases, only the wasteful ones get advice") {
    std::map<std::string, std::string> expected{
        {"gather-stride2-offset0", "uncoalesced"}, {"gather-stride32-offset0", "uncoalesced"},
        {"matadd-rows-on-x", "uncoalesced"},       {"transpose-shared", "bank-conflict"},
        {"shared4-stride2", "bank-conflict"},      {"shared4-stride32", "bank-conflict"},
        {"shared8-stride2", "bank-conflict"},      {"shared16-stride2", "bank-conflict"},
        {"reduce-interleaved", "bank-conflict"},   {"collatz", "divergence"}};
    for (const Json& reference : referenceCases("cases.json")) {
        CAPTURE(reference["name"]);
        CHECK(kindsOf(specOf(reference)) == expected[reference["name"]]);
    }
}

TEST_CASE("Advice gives its line and its numbers") {
    const auto spec =
        specOf("reference/kernels.cu", "gather", "4", "256", {"f32[32768]:0", "f32[1024]:0", "1024", "32", "0"});
    const Finding finding = adviceOn(spec).at(0);
    CHECK(finding.line == lineOf(spec, "in[i * stride"));
    CHECK_THAT(finding.message, has("load from in takes 32 sectors where neighbouring elements would take 4"));
    const auto split = pattern("sides", "2", "128", {"f32[256]:0", "1", "99"});
    CHECK(adviceOn(split).at(0).line == lineOf(split, "the branch"));
}

TEST_CASE("Advice names a change that keeps the result, ends the advice, and saves about what it says", "[large]") {
    const auto advised = [](const std::string& kernel) {
        return specOf("kernels/advised.cu", kernel, "32,32", "32,32",
                      {"f32[1<<20]:i%7", "f32[1<<20]:i%5", "f32[1<<20]:0", "1024"});
    };
    const auto isOfMemory = [](const Finding& finding) {
        return finding.kind != FindingKind::Tail && finding.kind != FindingKind::LowOccupancy;
    };
    for (const auto& [kernel, change] :
         std::map<std::string, std::string>{{"rowsOnX", "Swap x and y"},
                                            {"transpose", "a tile in shared memory"},
                                            {"tiled", "33 elements in place of 32"},
                                            {"sumInMemory", "register"},
                                            {"product", "Stage them in shared memory"}}) {
        const std::string fix = adviceOn(advised(kernel)).at(0).fix;
        const RunOutcome before = runOnDevice(advised(kernel), {"out"});
        const RunOutcome after = runOnDevice(advised(kernel + "AsAdvised"), {"out"});
        const double saved = 100 - 100.0 * static_cast<double>(after.trace.launch().durationNs()) /
                                       static_cast<double>(before.trace.launch().durationNs());
        INFO(kernel << " saves " << saved << "%. " << fix);
        CHECK_THAT(fix, has(change));
        CHECK((before.dumps.at(0).bytes == after.dumps.at(0).bytes));
        CHECK(std::ranges::none_of(adviceOn(advised(kernel + "AsAdvised")), isOfMemory));
        const auto said = Regex(R"(about (\d+)%)").find(fix);
        // The model of a GPU's time is held against the simulator's here, since measured times are for benchmarks.
        if (before.trace.origin == Origin::Simulated) CHECK(std::abs((said ? std::stod(said->at(1)) : 0) - saved) < 20);
    }
    CHECK_THAT(adviceOn(advised("rowsOnX")).at(0).message, has("load from in") && has("store to out"));
    const Trace tidy = runInDetail(advised("productAsAdvised"));
    CHECK_THAT(assess(tidy.launch(), tidy.device, Schedule(tidy.launch(), tidy.device)).bound, has("bound by"));
}

TEST_CASE("Atomics are said to bound a kernel only if they all go to one element") {
    const auto boundOf = [](const char* element) {
        return boundOfKernel(fmt::format("atomicAdd(&out[{}], 1.0f);", element), "640");
    };
    CHECK_THAT(boundOf("0"), has("bound by the atomics on line 1"));
    CHECK_THAT(boundOf("blockIdx.x * 256 + threadIdx.x"), !has("atomics"));
    // At one of these speeds, the launch takes as long as a single queue would.
    for (const int slowdown : {1, 3, 9, 27, 81})
        CHECK_THAT(boundOfKernel("atomicAdd(&out[blockIdx.x * 256], 1.0f);", "640", slowdown), !has("all go to one"));
}

TEST_CASE("Only a launch of less than a wave is called too small") {
    const std::string idle = "if (blockIdx.x + threadIdx.x == 0) *out = 1;";
    CHECK_THAT(boundOfKernel(idle, "4"), has("too small"));
    CHECK_THAT(boundOfKernel(idle, "8192"), !has("too small"));
}

TEST_CASE("A bounds check, a uniform branch and a conflict that ptxas removes get no advice") {
    CHECK(kindsOf(pattern("guarded", "1", "64", {"f32[64]:0", "f32[64]:0", "33"})).empty());
    CHECK(kindsOf(pattern("sides", "2", "128", {"f32[256]:0", "32", "99"})).empty());
    CHECK(kindsOf(pattern("widened", "1", "64", {"f32[256]:1", "f32[64]:0"})).empty());
    for (const char* lesson : {"lesson:vector-add", "lesson:matrix-add", "lesson:matrix-multiply"})
        CHECK(kindsOf(openSource(lesson)).empty());
}

TEST_CASE("A wave that is nearly empty is a tail, and tiny blocks are low occupancy") {
    const auto inWaves = [](double waves, int threads) {
        auto spec = pattern("sides", "1", std::to_string(threads), {"f32[grid.x*block.x]:0", "32", "200"});
        const Trace one = runOnDevice(spec).trace;
        spec.grid[0] = std::to_string(std::lround(waves * Schedule(one.launch(), one.device).capacity()));
        return kindsOf(spec);
    };
    CHECK(inWaves(1.1, 1024) == "tail");
    CHECK(inWaves(2, 1024).empty());
    CHECK(inWaves(2, 32) == "low-occupancy");
}

} // namespace gg::test
