// Whole generated kernels, held against the same source on the host. SEEDS=100,200 tries those from 100 up to 200.
#include "core/base/process.h"
#include "core/base/text.h"
#include "core/binding/npy.h"
#include "tests/devices/device_under_test.h"
#include "tests/generated/generator.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <dlfcn.h>

#include <cstring>

namespace gg::test::generated {
namespace {

using Words = std::vector<std::uint64_t>;

/// The compiler's own checks stop the run if the generator ever writes undefined behaviour.
Words resultsOnHost(const Batch& batch) {
    const TempFolder folder;
    writeFile(folder / "batch.cpp", batch.source);
    const auto [exitCode, log] =
        runCommand({"g++", "-std=c++20", "-O0", "-w", "-shared", "-fPIC", "-fno-builtin", "-frounding-math",
                    "-fsanitize=signed-integer-overflow,shift-exponent,integer-divide-by-zero,float-cast-overflow",
                    "-fsanitize-undefined-trap-on-error", "-I" + fixture("generated").string(), folder / "batch.cpp",
                    "-o", folder / "batch.so"});
    INFO(log);
    REQUIRE(exitCode == 0);
    const std::unique_ptr<void, int (*)(void*)> library(::dlopen((folder / "batch.so").c_str(), RTLD_NOW), ::dlclose);
    REQUIRE(library);
    Words results(threadCount * batch.observations.size());
    using Run = void (*)(const std::uint64_t*, std::uint64_t*);
    reinterpret_cast<Run>(::dlsym(library.get(), "runOnHost"))(batch.inputs.data(), results.data());
    return results;
}

Words resultsOn(Runner& runner, const std::string& device, const Batch& batch) {
    Words results(threadCount * batch.observations.size());
    const TempFolder folder;
    writeFile(folder / "in.npy",
              npyBytes(Element::U64, {reinterpret_cast<const char*>(batch.inputs.data()), 8 * batch.inputs.size()}));
    const LaunchSpec spec{
        .source = {"generated.cu", batch.source, fixture("generated")},
        .grid = {std::to_string(functionCount), "1", "1"},
        .block = {std::to_string(threadCount), "1", "1"},
        .arguments = {{"", "@" + (folder / "in.npy").string()}, {"", fmt::format("u64[{}]:0", results.size())}}};
    const RunOutcome outcome = runner.run(spec, {device, {}, {"1"}});
    if (const Finding* fault = outcome.trace.launch().fault()) FAIL(fault->message);
    std::memcpy(results.data(), outcome.dumps.at(0).bytes.data(), 8 * results.size());
    return results;
}

bool agree(const Observation& observation, std::uint64_t ours, std::uint64_t hosts) {
    constexpr std::uint64_t mostUlps = 6; // CUDA's manual allows up to 4, and the host's library has its own error.
    return std::max(ours, hosts) - std::min(ours, hosts) <= (observation.isApproximate ? mostUlps : 0);
}

/// Later lines of a function build on a wrong value, so only the first is named. It is empty if all agree.
std::string firstMismatch(const Batch& batch, const Words& ours, const Words& hosts) {
    for (std::size_t k = 0; k < batch.observations.size(); ++k)
        for (int thread = 0; thread < threadCount; ++thread)
            if (const auto at = thread * batch.observations.size() + k;
                !agree(batch.observations[k], ours[at], hosts[at]))
                return fmt::format("Thread {} gets {:#x}, and the host {:#x}, from {}", thread, ours[at], hosts[at],
                                   batch.observations[k].line);
    return "";
}

TEST_CASE("Generated kernels give what the same code gives on the host", "[generated]") {
    const char* given = std::getenv("SEEDS");
    const auto seeds = splitList(given ? given : "1,3");
    // These three are compiled for sm_75, sm_90 and sm_120.
    std::vector<std::string> devices{"sim:t4", "sim:h100", "sim:rtx5090"};
    if (!isPresetId(deviceUnderTest())) devices = {deviceUnderTest()};
    Runner runner;
    for (auto seed = std::stoull(seeds.at(0)); seed < std::stoull(seeds.at(1)); ++seed) {
        const Batch batch = generate(seed);
        const Words hosts = resultsOnHost(batch);
        // Were most lines skipped, or most values zero, agreeing would say little.
        CHECK(4 * std::ranges::count(hosts, 0) < 3 * std::ssize(hosts));
        for (const auto& device : devices) {
            CAPTURE(seed, device);
            const std::string mismatch = firstMismatch(batch, resultsOn(runner, device, batch), hosts);
            INFO(mismatch);
            CHECK(mismatch.empty());
        }
    }
}

} // namespace
} // namespace gg::test::generated
