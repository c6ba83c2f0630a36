#include "core/run/microbenchmarks.h"

#include <cstring>

namespace gg {
namespace {

class Bench {
public:
    Bench(Runner& runner, const DeviceInfo& gpu, std::stop_token stop)
        : runner_(runner), gpu_(gpu), stop_(std::move(stop)), blocks_(gpu.smCount * gpu.threadsPerSm / blockThreads) {}

    /// What a kernel of one block leaves in its `results`.
    std::vector<double> resultsOf(const std::string& kernel, int threads, std::vector<std::string> arguments) {
        std::vector<double> results(128);
        arguments.push_back(fmt::format("f64[{}]:0", results.size()));
        const auto dump = run(kernel, 1, threads, arguments, {"results"}).dumps.at(0);
        std::memcpy(results.data(), dump.bytes.data(), dump.bytes.size());
        return results;
    }

    /// In GB/s, over a working set that is a power of two.
    double readRate(const std::string& kernel, std::int64_t bytes, int loads = 1024) {
        const auto outcome =
            run(kernel, blocks_, blockThreads,
                {fmt::format("u32[{}]:0", bytes / 4), std::to_string(bytes / 16 - 1), std::to_string(loads)});
        return perNs(16.0 * loads, outcome);
    }

    double gigaflops() {
        constexpr int rounds = 8192;
        return perNs(16.0 * rounds,
                     run("multiplyAdd", blocks_, blockThreads, {"f32[1]:0", "0.5", std::to_string(rounds)}));
    }

    /// The quickest of a few copies to the GPU.
    double copyNs(std::int64_t bytes) {
        std::int64_t least = INT64_MAX;
        for (int turn = 0; turn < 3; ++turn) {
            const auto outcome = run("multiplyAdd", 1, 1, {fmt::format("u8[{}]:0", bytes), "0", "0"});
            least = std::min(least, outcome.trace.all<Copy>().at(0)->durationNs);
        }
        return static_cast<double>(least);
    }

private:
    static constexpr int blockThreads = 256;

    RunOutcome run(const std::string& kernel, int blocks, int threads, const std::vector<std::string>& arguments,
                   std::vector<std::string> dumps = {}) {
        LaunchSpec spec{.source = Source::read(dataPath("kernels/microbenchmarks.cu")), .kernel = kernel};
        spec.grid[0] = std::to_string(blocks);
        spec.block[0] = std::to_string(threads);
        for (const auto& argument : arguments) spec.arguments.push_back({"", argument});
        auto outcome = runner_.run(spec, {gpu_.id, {}, std::move(dumps)}, stop_);
        if (const Finding* fault = outcome.trace.launch().fault())
            throw Refusal("the microbenchmark {} failed: {}", kernel, fault->message);
        return outcome;
    }

    double perNs(double perThread, const RunOutcome& outcome) const {
        return perThread * blocks_ * blockThreads / static_cast<double>(outcome.trace.launch().durationNs());
    }

    Runner& runner_;
    const DeviceInfo& gpu_;
    std::stop_token stop_;
    int blocks_; ///< As many as the GPU holds
};

} // namespace

Measurements runMicrobenchmarks(Runner& runner, const DeviceInfo& gpu, const std::stop_token& stop) {
    if (gpu.isPreset()) throw Refusal("only a real GPU can be measured, and {} is simulated", gpu.id);
    Bench bench(runner, gpu, stop);
    const auto withinL2 = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(gpu.l2Bytes / 4));
    const auto beyondL2 = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(gpu.l2Bytes * 4));
    constexpr std::int64_t withinL1 = 16 << 10;
    constexpr std::int64_t largeCopy = 64 << 20;

    Measurements found;
    const auto stairs =
        bench.resultsOf("staircase", 1024, {fmt::format("u32[{}]:0", beyondL2 / 4), std::to_string(beyondL2)});
    for (std::size_t k = 0; stairs[k] > 0; k += 2) found.staircase.push_back({std::llround(stairs[k]), stairs[k + 1]});
    const auto latencyAt = [&](std::int64_t bytes) {
        return found.staircase
            .at(std::ranges::find(found.staircase, bytes, &Measurements::Stair::bytes) - found.staircase.begin())
            .latencyNs;
    };
    // Each byte is read once, since blocks drift apart and would find what others have left in L2.
    const auto once = static_cast<int>(2 * beyondL2 / 16 / gpu.smCount / gpu.threadsPerSm);
    found.global = {latencyAt(beyondL2), bench.readRate("readGlobal<false>", 2 * beyondL2, once)};
    found.l2 = {latencyAt(withinL2), bench.readRate("readGlobal<false>", withinL2)};
    found.l1 = {latencyAt(withinL1), bench.readRate("readGlobal<true>", withinL1)};
    found.shared = {bench.resultsOf("sharedLatency", 1, {})[0], bench.readRate("readShared", withinL1)};
    found.pcie = {bench.copyNs(4), static_cast<double>(largeCopy) / bench.copyNs(largeCopy)};
    found.gigaflops = bench.gigaflops();
    return found;
}

} // namespace gg
