#include "core/device/presets.h"
#include "core/run/calibration.h"
// Not tests: `gpu-tests [record]` on an H100 or H200 writes the answers that the simulator is held against.
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/opcode_forms.h"

namespace gg::test {
namespace {

TEST_CASE("Record a GPU's answers for the opcode forms", "[.][record]") {
    Runner runner;
    REQUIRE(runner.device("gpu").architecture() == 90);
    recordAnswers(runner.device("gpu").name, runOpcodeForms(runner, "gpu"));
}

TEST_CASE("Record a GPU's durations, unprobed and back to back", "[.][record]") {
    Runner runner;
    const DeviceInfo gpu = runner.device("gpu");
    REQUIRE(gpu.architecture() == 90);
    Json file{{"card", gpu.name}, {"preset", presetLike(gpu)}};
    for (const TimedLaunch& launch : timingSet())
        file["durationNs"][launch.name] = std::llround(measuredNs(runner, launch, gpu.id));
    writeFile(fixture("reference/timing-set.json"), printed(file));
}

} // namespace
} // namespace gg::test
