#include "app/window/widgets/figure_view.h"
#include "core/base/text.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QPushButton>

namespace gg::test {
namespace {

constexpr const char* pairsSource = R"(__global__ void pairs(float* data) {
    __shared__ float s[64];
    s[threadIdx.x] = data[threadIdx.x];
    s[threadIdx.x + 32] = 1;
    __syncthreads();
    data[threadIdx.x] = s[2 * threadIdx.x] * s[2 * threadIdx.x + 1];
})";

TEST_CASE("The window shows a line's machine code, and reads it again after an edit") {
    WindowDriver driver({"sim:h100", {.detail = DetailOptions()}});
    LaunchSpec spec{.source = {"pairs.cu", pairsSource}, .arguments = {parseArgument("f32[32]:i")}};
    spec.block = parseAxes("32");
    driver.session.runs.open(spec);
    driver.settle();
    driver.press(QKeySequence("Ctrl+3"));
    CHECK_THAT(allText(driver.find<FigureView>("source").drawList()), has("|2|3 →|"));

    QTest::mouseClick(&driver.find<QPushButton>("Machine code"), Qt::LeftButton);
    auto& figure = driver.find<FigureView>("machine");
    REQUIRE(eventually([&] { return figure.isVisible() && !figure.drawList().placesOf(Subject::line(6)).empty(); }));
    QTest::mouseClick(&figure, Qt::LeftButton, {}, figure.drawList().placesOf(Subject::line(6))[0].center().toPoint());
    CHECK(driver.session.view.state().machine.line == 6);
    CHECK(eventually([&] { return allText(figure.drawList()).find("LDS.64") != std::string::npos; }));
    CHECK_THAT(allText(figure.drawList()), has("|merged|") && has("bank conflicts|2 → |0|"));

    // The edit's first picture does not wait for nvdisasm, and is replaced.
    std::vector<bool> awaitedHints;
    QObject::connect(&driver.session.runs, &Runs::changed, &figure,
                     [&] { awaitedHints.push_back(driver.session.runs.current()->launch.awaitsHints); });
    spec.source.text.replace(spec.source.text.find("= 1;"), 4, "= 2;");
    driver.session.document.editSource(spec.source.text);
    REQUIRE(eventually([&] { return awaitedHints.size() == 2; }));
    CHECK(awaitedHints == std::vector{true, false});
    CHECK(driver.session.runs.current()->machine.value().all.sharedLoadRequests == 1);
}

TEST_CASE("An export follows the line that is asked for, and every view of a launch makes a web page") {
    const TempFolder folder;
    writeFile(folder / "pairs.cu", pairsSource);
    const Path trace = folder / "pairs.ggtrace";
    gridglass({"run", folder / "pairs.cu", "--device", "sim:h100", "--block", "32", "--arg", "f32[32]:i", "-o", trace});
    const auto figureOf = [&](const std::string& line) {
        const auto [exitCode, output] =
            gridglass({"export", trace, "--view", "machine", "--line", line, "-o", folder / "m.svg"});
        return exitCode == 0 ? readFile(folder / "m.svg") : output;
    };
    CHECK(figureOf("3") != figureOf("6"));
    CHECK_THAT(figureOf("99"), has("no machine instruction of line 99"));

    std::vector<std::string> views;
    for (const FigureKind* kind : figures::all) views.emplace_back(kind->id);
    const auto [exitCode, output] = gridglass({"export", trace, "--view", join(views, ","), "-o", folder / "all.html"});
    CAPTURE(output);
    REQUIRE(exitCode == 0);
    CHECK_THAT(readFile(folder / "all.html"), has(R"("id":"machine")"));
}

TEST_CASE("Without nvdisasm the machine code's counts are absent, and a note says how to get it") {
    const TempFolder folder;
    writeFile(folder / "pairs.cu", pairsSource);
    const auto launchWith = [&](const std::string& setting) {
        const auto result = runCommand({"env", setting, programFolder() / "gridglass", "run", folder / "pairs.cu",
                                        "--device", "sim:h100", "--block", "32", "--arg", "f32[32]:i", "--json"});
        return Json::parse(result.output).at("launches").at(0);
    };
    const Json with = launchWith("LC_ALL=C.UTF-8");
    CHECK(with.at("counters").at("sharedBankConflicts") == 2);
    CHECK(with.at("machineCounters").at("sharedBankConflicts") == 0);
    const Json without = launchWith("GRIDGLASS_NVDISASM=" + (folder / "none").string());
    CHECK_FALSE(without.contains("machineCounters"));
    CHECK(without.at("counters") == with.at("counters"));
    CHECK_THAT(without.at("notes").dump(), has("pip install nvidia-cuda-nvdisasm"));
}

} // namespace
} // namespace gg::test
