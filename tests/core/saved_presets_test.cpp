#include "core/base/json.h"
#include "core/device/memory_model.h"
#include "core/device/presets.h"
#include "core/device/saved_presets.h"
#include "core/run/calibration.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

/// A T4 that has run warm, at three quarters of its clock.
DeviceInfo warmT4() {
    DeviceInfo card = preset("sim:t4");
    card.name = "Tesla T4";
    Measurements measured{.l2 = {190, 1100}, .global = {370, 260}};
    measured.gigaflops = 0.986 * 2 * 64 * card.smCount * 0.75 * card.clockMhz / 1000;
    return presetOf(card, measured, savedPresetId(presetNameFor(card)));
}

TEST_CASE("A card's preset has the clock and the memory that were measured") {
    const DeviceInfo made = warmT4();
    CHECK(made.id == "sim:tesla-t4");
    CHECK(std::abs(made.clockMhz - 0.75 * preset("sim:t4").clockMhz) < 1);
    CHECK(model::MemorySpeeds(made).memoryBytesPerNs == 260);
    CHECK(presetNameFor({.name = "NVIDIA GeForce RTX 4060 Laptop GPU"}) == "rtx-4060-laptop-gpu");
    CHECK(presetNameFor({.name = "NVIDIA H200"}) == "h200-own");
}

TEST_CASE("A preset is handed on as a file, and is then one of the devices") {
    const TempFolder folder;
    const std::string ownData = environmentValue("XDG_DATA_HOME");
    ::setenv("XDG_DATA_HOME", (folder / "student").c_str(), 1);
    const DeviceInfo made = warmT4();
    CHECK_THROWS_WITH(preset(made.id), has("there is no device"));
    CHECK(presetLike(made) == "sim:t4");

    writeFile(folder / "lab.gggpu", presetText(made));
    installPreset(folder / "lab.gggpu");
    CHECK(preset(made.id) == made);
    CHECK(presetLike(made) == made.id);

    writeFile(folder / "student/Gridglass/gpus/broken.gggpu", "{");
    CHECK(simulatedDevices().size() == presets().size() + 2);
    CHECK_THAT(savedPresets().problems.at(0), has("broken.gggpu"));
    CHECK_THROWS_WITH(preset("sim:broken"), has("broken.gggpu") && has("damaged"));
    ::setenv("XDG_DATA_HOME", ownData.c_str(), 1);
}

TEST_CASE("A preset of version 1 opens") {
    const DeviceInfo card = parsePreset(readFile(fixture("formats/preset-1.gggpu")));
    CHECK((card.id == "sim:h200-own" && card.smCount == 132 && card.calibration.value().memoryGbPerSecond > 4000));
}

TEST_CASE("A preset that could not be simulated is refused with the reason") {
    const auto with = [](const char* key, const Json& value) {
        Json file = Json::parse(presetText(warmT4()));
        file["gpu"][key] = value;
        return parsePreset(jsonText(file));
    };
    CHECK_THROWS_WITH(with("smCount", 0), has("smCount is 0"));
    CHECK_THROWS_WITH(with("clockMhz", "fast"), has("clockMhz") && has("number"));
    CHECK_THROWS_WITH(with("smCount", 1.5), has("smCount") && has("whole"));
    CHECK_THROWS_WITH(with("gpcCont", 8), has("no key 'gpcCont'"));
    CHECK_THROWS_WITH(with("minor", 7), has("7.7"));
    CHECK_THROWS_WITH(with("calibration", {{"l2LatencyNs", 100}}), has("memoryLatencyNs is missing"));
    CHECK_THROWS_WITH(preset("lab.gggpu"), has("devices --add lab.gggpu"));
    CHECK_THROWS_WITH(with("id", "sim:../../elsewhere"), has("small letters"));
    CHECK_THROWS_WITH(with("id", "sim:h100"), has("built-in"));
    CHECK_THROWS_WITH(with("calibration", nullptr), has("calibration is null"));
    CHECK_THROWS_WITH(parsePreset(R"({"version": 2, "gpu": {}})"), has("version 2"));
    CHECK_THROWS_WITH(parsePreset("[]"), has("gridglass calibrate"));
}

} // namespace
} // namespace gg::test
