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
    for (const char* file : {"timings-fitted.json", "timings-held-out.json"}) {
        std::vector<std::string> lines;
        for (Json launch : referenceCases(file)) {
            const auto outcome = runner.run(specOf(launch), {"gpu", {.rounds = 9, .launchesPerRound = 20}});
            launch["card"] = gpu.name;
            launch["preset"] = gpu.name.find("H200") == std::string::npos ? "sim:h100" : "sim:h200";
            launch["durationNs"] = std::llround(outcome.trace.launch().probes.plainNs);
            lines.push_back(jsonText(launch));
        }
        writeFile(fixture("reference") / file, "[\n" + join(lines, ",\n") + "\n]\n");
    }
}

} // namespace
} // namespace gg::test
