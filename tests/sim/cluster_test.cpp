#include "core/base/regex.h"
#include "core/capture/capture.h"
#include "core/device/clusters.h"
#include "core/device/presets.h"
#include "core/launch_file/launch_file.h"
#include "core/lesson/sliders.h"
#include "core/replay/cells_text.h"
#include "core/run/sweep.h"
#include "core/source/guess.h"
#include "core/trace/trace_file.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/stepped_launch.h"

namespace gg::test {
namespace {

TEST_CASE("Mistakes with clusters are found on their lines, and sound code is told nothing", "[clusters]") {
    const std::string source = readFile(fixture("kernels/clusters.cu"));
    const auto kernels =
        Regex(R"(__global__ void (?:__cluster_dims__\(4\) )?(\w+)\([^)]* in, ((?:.|\n.)*))").findAll(source);
    REQUIRE(kernels.size() >= 9);
    for (const auto& kernel : kernels) {
        CAPTURE(kernel[1]);
        const LaunchSpec spec = clusterCase(kernel[1], "4");
        const auto findings = runOnDevice(spec, {}, {.checksHazards = true}).trace.launch().findings;
        const auto marked = Regex(R"(([^\n]*; // ([a-z-]+))\n)").find(kernel[2]);
        INFO((findings.empty() ? "" : findings.back().message));
        CHECK(findings.size() == (marked ? 1 : 0));
        if (!marked || findings.empty()) continue;
        CHECK(nameOf(findings[0].kind) == marked->at(2));
        CHECK_THAT(findings[0].message, has(fmt::format("ine {}", lineOf(spec, marked->at(1)))));
    }
}

TEST_CASE("A launch whose clusters cannot be is refused with the reason", "[clusters]") {
    Runner runner;
    const auto run = [&](const LaunchSpec& spec, const char* device = "sim:h100") { runner.run(spec, {device}); };
    CHECK_THROWS_WITH(run(clusterCase("relay", "3")), has("round the grid up to 9"));
    CHECK_THROWS_WITH(run(clusterCase("rotate", "1", 6)), has("round the grid up to 8"));
    CHECK_THROWS_WITH(run(clusterCase("rotate", "2")), has("require clusters of 4, not 2"));
    CHECK_THROWS_WITH(run(clusterCase("atMostPairs", "4")), has("allow 2"));
    CHECK_THROWS_WITH(run(clusterCase("relay", "0")), has("cluster.x is 0"));
    CHECK_THROWS_WITH(run(clusterCase("relay", "32", 32)), has("16"));
    CHECK_THROWS_WITH(run(clusterCase("relay", "4"), "sim:toy,sms=4,gpcs=2"), has("more than the 2"));
    CHECK_THROWS_WITH(run(clusterCase("relay", "4"), "sim:t4"), has("compute capability 9.0"));
    LaunchSpec plain = specOfText("__global__ void k() {}", "4", "1", {});
    plain.cluster = parseAxes("2");
    CHECK_THROWS_WITH(run(plain, "sim:a100"), has("A100") && has("compute capability 9.0"));
}

TEST_CASE("About as many clusters fit as an H100's driver says", "[clusters]") {
    // Its GPCs are not all of one size, which the model does not know.
    for (const auto& [size, threads, answer] :
         {std::array{2, 32, 528}, {2, 1024, 132}, {3, 512, 163}, {4, 128, 248}, {8, 1024, 30}, {16, 256, 58}}) {
        CAPTURE(size, threads);
        const auto fit = clustersThatFit(preset("sim:h100"), {.registers = 16}, {{size}, {threads}, 0, {size}});
        CHECK((fit >= answer && 100 * fit <= 114 * answer));
    }
}

TEST_CASE("A cluster's size is guessed, moved, varied and saved like the rest of a launch", "[clusters]") {
    Runner runner;
    const auto guessed = [&](const char* kernel) {
        LaunchSpec spec{
            .source = Source::read(fixture("kernels/clusters.cu")), .kernel = kernel, .variables = {{"N", "300"}}};
        fitLaunch(spec, runner.kernels.describe(spec, preset(defaultPreset)).signature);
        return spec;
    };
    CHECK(evaluate(guessed("rotate")).shape.grid.x == 4);
    CHECK(!guessed("rotate").cluster);
    LaunchSpec spec = guessed("throughGlobal");
    std::string device;
    slidersOf(spec, device, 0, {{"cluster.x"}}).at(0).move(spec, device, 8);
    CHECK(evaluate(spec).shape == Shape{{8}, {256}, 0, {8}});

    const TempFolder folder;
    saveLaunchFile(spec, folder / "launch.toml");
    CHECK(evaluate(readLaunchFile(folder / "launch.toml")).shape == evaluate(spec).shape);
    const Sweep sweep(clusterCase("relay", "1"), "cluster.x=2,4");
    saveTrace(sweep.run(runner, sweep.values[1], {defaultPreset}, 1).trace.value(), folder / "t.ggtrace");
    const Shape shape = openTrace(folder / "t.ggtrace").launch().shape;
    CHECK(shape.cluster.x == 4);
    takeShape(spec, shape);
    spec.move("block.x", "200");
    CHECK(evaluate(spec).shape.grid.x == 4);
}

TEST_CASE("Steps follow values through the shared memory of other blocks", "[clusters][steps]") {
    const SteppedLaunch rotate(clusterCase("rotate", "1"), 7);
    const Json reading = rotate.inspect("out[i] = next");
    CHECK(reading["shared"].size() == 1);
    CHECK(reading["shared"]["part"][1] == 7 * 64 + 1);
    CHECK_THAT(jsonText(reading["threads"][0]["variables"]), has("&rank 0's part[0]") && has("&part[0]"));
    const ElementOrigin origin = rotate.origin("out", 7 * 64 + 5);
    CHECK(cellsText(*origin.stage, origin.inputs, 9) == "in[261, 448]");
    CHECK(!origin.readsUnsetShared);

    const SteppedLaunch histogram(clusterCase("histogram", "4"), 5);
    CHECK(histogram.inspect("atomicAdd(&out")["shared"]["bins"][3] == 8);
    const ElementOrigin relayed = SteppedLaunch(clusterCase("relay", "4")).origin("out", 300);
    CHECK(cellsText(*relayed.stage, relayed.inputs, 9) == "in[300]");
}

} // namespace
} // namespace gg::test
