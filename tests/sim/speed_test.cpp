// What makes the simulator quick must change no answer.
#include "core/analysis/narration.h"
#include "core/capture/capture.h"
#include "core/sim/elementary.h"
#include "core/sim/real.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <cstring>

namespace gg::test {
namespace {

constexpr int manyBlocks = 2000, blockThreads = 64;

LaunchSpec onLargeGrid(const std::string& kernel, const std::vector<std::string>& arguments) {
    return specOf("kernels/large_grids.cu", kernel, std::to_string(manyBlocks), std::to_string(blockThreads),
                  arguments);
}

template <class T> std::vector<T> elementsOf(const Dump& dump) {
    std::vector<T> elements(dump.bytes.size() / sizeof(T));
    std::memcpy(elements.data(), dump.bytes.data(), dump.bytes.size());
    return elements;
}

TEST_CASE("Atomics on floats give the sum in the order of the blocks, on any number of threads") {
    const unsigned threads = GENERATE(1, 2, 7);
    const auto outcome = runOnDevice(onLargeGrid("sumFloats", {"f32[128000]:random", "f32[3]:0"}), {"in", "totals"},
                                     {.checksHazards = true, .threads = threads});
    std::vector<float> sums(3);
    for (int i = 0; const float value : elementsOf<float>(outcome.dumps[0])) sums[i++ % 3] += value;
    CHECK(elementsOf<float>(outcome.dumps[1]) == sums);
}

TEST_CASE("A plain read among atomics sees all those of the blocks before") {
    const auto totals =
        elementsOf<int>(runOnDevice(onLargeGrid("lookAndAdd", {"i32[2001]:0"}), {"totals"}, {.threads = 4}).dumps[0]);
    for (int block = 0; block < manyBlocks; block += 37) CHECK(totals[1 + block] == block * blockThreads);
}

TEST_CASE("A mistake that one block in the middle of a large grid makes is found") {
    const auto findingsOf = [](const LaunchSpec& spec) {
        return runOnDevice(spec, {}, {.checksHazards = true, .threads = 3}).trace.launch().findings;
    };
    CHECK(findingsOf(onLargeGrid("sound", {"i32[128001]:0"})).empty());
    for (const std::string kernel :
         {"skipsBarrier", "entersNeighbour", "storesOtherValues", "countsInUnsetBin", "readsAmongAtomics"}) {
        const auto findings = findingsOf(onLargeGrid(kernel, {"i32[128001]:0"}));
        CAPTURE(kernel);
        REQUIRE(findings.size() == 1);
        CHECK_THAT(std::string(nameOf(findings[0].kind)),
                   has(kernel == "countsInUnsetBin" ? "uninitialized-shared" : "race"));
    }
}

TEST_CASE("Vectorized halves are rounded once, as the exact result would be") {
    const auto bits = [](const char* factor) { return fmt::format("u16[128000]:(i * {} >> 7) % 65536", factor); };
    LaunchSpec spec =
        onLargeGrid("halves", {bits("2654435761"), bits("2246822519"), bits("3266489917"), "u16[128000]:0",
                               "f32[128000]:(i * 40503 % 65536 - 32768) * 4.0 / (1 << i % 47)", "u16[128000]:0"});
    const auto dumps = runOnDevice(spec, {"a", "b", "c", "fused", "wide", "narrowed"}).dumps;
    const sim::Type half = sim::Type::named(".f16").value();
    const auto halvesIn = [&](int dump) { return elementsOf<std::uint16_t>(dumps[dump]); };
    const std::array sources{halvesIn(0), halvesIn(1), halvesIn(2)};
    const auto fused = halvesIn(3);
    const auto narrowed = halvesIn(5);
    const auto wide = elementsOf<float>(dumps[4]);
    int wrong = 0;
    for (std::size_t i = 0; i < fused.size(); ++i) {
        const auto source = [&](int k) { return sim::realOf(sources[k][i], half); };
        wrong += fused[i] != sim::bitsOf(source(0) * source(1) + source(2), half) ? 1 : 0;
        wrong += narrowed[i] != sim::bitsOf(wide[i], half) ? 1 : 0;
    }
    CHECK(wrong == 0);
}

TEST_CASE("The special functions agree with the C library over all floats") {
    using namespace sim::elementary;
    double worst = 0;
    const auto compare = [&](double ours, double theirs, double least) {
        if (static_cast<float>(ours) == static_cast<float>(theirs) || (std::isnan(ours) && std::isnan(theirs))) return;
        const double error = std::abs(ours - theirs) / std::max(std::abs(theirs), least);
        worst = error <= worst ? worst : std::isnan(error) ? HUGE_VAL : error;
    };
    for (Bits bits = 0; bits <= UINT32_MAX;
         bits += bits % (1 << 23) == 0 ? 1 : std::min<Bits>(40503, (1 << 23) - bits % (1 << 23))) {
        const double x = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        compare(sim::elementary::exp2(x), std::exp2(x), 0);
        compare(sim::elementary::log2(x), std::log2(x), 0);
        compare(sim::elementary::tanh(x), std::tanh(x), 0);
        if (std::isfinite(x) && std::abs(x) > 1e9) continue;
        compare(sineAhead(x, 0), std::sin(x), 1e-6);
        compare(sineAhead(x, 0.5), std::cos(x), 1e-6);
    }
    CHECK(worst < 1e-8);
}

TEST_CASE("A program's hopeless launch is estimated and says so, while its small ones run", "[programs]") {
    const Source source{"long.cu", R"(
        #include <cstdio>
        __global__ void work(float* out, int rounds) {
            float x = threadIdx.x;
            for (int k = 0; k < rounds; ++k) x = 0.5f * x + 1;
            out[blockIdx.x] = x;
        }
        int main() {
            float *out, first;
            cudaMalloc(&out, 4 << 20);
            for (int blocks : {1 << 20, 100}) {
                cudaMemset(out, 0, 4 << 20);
                work<<<blocks, 32>>>(out, 20000);
                cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
                printf("%g\n", first);
            }
            cudaFree(out);
        })"};
    Runner runner;
    const Trace trace = captureProgram(runner, {.sources = {source}, .input = ""},
                                       {deviceUnderTest(), {.sampleBlocks = 8, .checksHazards = true}});
    CHECK_THAT(trace.output, has("work is estimated") && has("not computed") && has("0\n2\n"));
    CHECK((trace.launch(0).sampledBlocks == 8 && !trace.launch(0).hazardsChecked));
    CHECK((trace.launch(1).sampledBlocks == 0 && trace.launch(1).hazardsChecked));
    CHECK_THAT(methodText(trace, trace.launch(0)), has("Only a sample") && !has("are computed"));
    CHECK_THAT(methodText(trace, trace.launch(1)), has("Results are computed"));
    CHECK(trace.launch(0).durationNs() > 100 * trace.launch(1).durationNs());
}

} // namespace
} // namespace gg::test
