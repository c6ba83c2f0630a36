// What must hold for any launch, tried on random ones.
#include "core/analysis/schedule.h"
#include "core/device/presets.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/trace/trace_file.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"

#include <random>

namespace gg::test {

TEST_CASE("For random launches, each block runs once, no SM holds more than fits, and the trace comes back whole") {
    const TempFolder folder;
    Runner runner;
    std::mt19937 random(7);
    const auto upTo = [&](unsigned most) { return std::to_string(1 + random() % most); };
    LaunchSpec spec{.source = {"mark.cu", R"(__global__ void mark(int* runs) {
        int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        for (int k = block * 2654435761u >> 28; k >= 0; --k) __syncthreads();
        if (threadIdx.x + threadIdx.y + threadIdx.z == 0) ++runs[block];
    })"},
                    .arguments = {{"runs", "i32[grid.x * grid.y * grid.z]:0"}},
                    .expected = {{"runs", "1"}}};
    for (int turn = 0; turn < 40; ++turn) {
        spec.grid = {upTo(90), upTo(9), upTo(4)};
        spec.block = {upTo(40), upTo(6), upTo(4)};
        spec.shared = random() % 2 == 0 ? "0" : upTo(40000);
        const DeviceInfo& device = presets()[random() % presets().size()];
        CAPTURE(device.id, axesText(spec.grid), axesText(spec.block), spec.shared);
        const Trace trace = runner.run(spec, {device.id, {.detail = DetailOptions()}}).trace;
        const Launch& launch = trace.launch();
        CHECK(launch.verdicts.at(0).wrong == 0);
        CHECK(std::ssize(launch.blocks) == launch.shape.grid.volume());
        const Schedule schedule(launch, device);
        CHECK(schedule.slotsUsed() <= schedule.occupancy().blocksPerSm);

        saveTrace(trace, folder / "t.ggtrace");
        const Trace opened = openTrace(folder / "t.ggtrace");
        CHECK((opened.operations == trace.operations && opened.device == trace.device));
    }
}

TEST_CASE("PTX with random pieces cut out is refused, or else prints and parses to the same") {
    const std::string whole = readFile(dataPath("tests/kernels/handwritten.ptx"));
    std::mt19937 random(7);
    int accepted = 0;
    for (int turn = 0; turn < 2000; ++turn) {
        std::string text = whole;
        text.erase(random() % text.size(), random() % 24);
        std::string printed;
        try {
            printed = ptx::print(ptx::parse(text));
        } catch (const Refusal&) {
            continue;
        }
        ++accepted;
        CAPTURE(text);
        REQUIRE(ptx::print(ptx::parse(printed)) == printed);
    }
    CHECK(accepted > 200);
}

} // namespace gg::test
