// The simulator, with its models and counters on, against a plain loop that multiplies the same matrices. Then the same
// for the ordinary kernels of a captured program, with the default checks.
#include "core/base/numbers.h"
#include "core/capture/capture.h"
#include "tests/support/fixtures.h"

#include <chrono>
#include <thread>

namespace {

constexpr int size = 512;
constexpr int pitch = size + 16; // Rows a power of two apart would share a few cache sets.

[[gnu::noinline]] void multiply(const float* a, const float* b, float* c, int n) {
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) {
            float sum = 0;
            for (int k = 0; k < n; ++k) sum += a[i * pitch + k] * b[k * pitch + j];
            c[i * pitch + j] = sum;
        }
    }
}

double secondsOf(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main() try {
    using namespace gg;
    const std::vector<float> a(size * pitch, 2);
    const std::vector<float> b(size * pitch, 3);
    std::vector<float> c(size * pitch);
    auto spec = test::specOf("reference/kernels.cu", "matMulTiled", "N/16, N/16", "16,16",
                             {"f32[N*N]:2", "f32[N*N]:3", "f32[N*N]:0", "N"});
    spec.set("N", std::to_string(size));
    spec.expected = {{"c", "6*N"}};
    Runner runner;
    const RunOptions options{"sim:h100", {.detail = DetailOptions()}};
    const Launch launch = runner.run(spec, options).trace.launch();

    std::vector<double> plain;
    std::vector<double> simulated;
    for (int round = 0; round < 9; ++round) {
        plain.push_back(secondsOf([&] { multiply(a.data(), b.data(), c.data(), size); }));
        simulated.push_back(secondsOf([&] { runner.run(spec, options); }));
    }
    if (launch.verdicts.at(0).wrong > 0 || c[0] != 6 * size) throw Refusal("a product is wrong");
    fmt::print(
        "matMulTiled with n = {}, on {} cores\nscalar loop {:.0f} ms, simulator {:.0f} ms: {:.2f} times as long\n"
        "{:.0f} million warp instructions a second\n",
        size, std::thread::hardware_concurrency(), 1e3 * median(plain), 1e3 * median(simulated),
        median(simulated) / median(plain), static_cast<double>(launch.simulatedInstructions) / median(simulated) / 1e6);

    const Trace kinds =
        captureProgram(runner, {.sources = {Source::read(test::fixture("bench/kernel_kinds.cu"))}, .input = ""},
                       {"sim:h100", {.detail = DetailOptions(), .checksHazards = true}});
    fmt::print("\n{}", kinds.output);
    if (kinds.program.value().exitCode != 0) throw Refusal("a kernel's results are wrong");
    for (const Launch* own : kinds.all<Launch>())
        if (!own->hazardsChecked) throw Refusal("{} was not checked whole", own->kernel);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
