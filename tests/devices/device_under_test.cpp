#include "tests/devices/device_under_test.h"

#include "core/base/json.h"
#include "core/base/regex.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <set>

namespace gg::test {

RunOutcome runOnDevice(const LaunchSpec& spec, std::vector<std::string> dumps, RecordOptions options) {
    static Runner runner;
    return runner.run(spec, {deviceUnderTest(), std::move(options), std::move(dumps)});
}

Trace runInDetail(const LaunchSpec& spec, DetailOptions options) {
    return runOnDevice(spec, {}, {.detail = std::move(options)}).trace;
}

Detail detailOf(const LaunchSpec& spec, DetailOptions options) {
    const Launch launch = runInDetail(spec, std::move(options)).launch();
    if (!launch.detail) FAIL((launch.fault() ? launch.fault()->message : launch.whyNoDetail));
    return launch.detail.value();
}

void checkSameRecords(const Detail& one, const Detail& other) {
    // Which side of a branch goes first is the device's choice, and so is where shared and local memory start.
    const auto requestsOf = [](const Detail& detail) {
        std::multiset<std::tuple<std::int64_t, std::ptrdiff_t, int, Mask, Lanes<Bits>>> requests;
        for (const auto& [block, warps] : detail.blocks) {
            for (const auto& warp : warps) {
                for (const Event& event : warp.events) {
                    Lanes<Bits> places{};
                    if (detail.sites[event.site].isAccess() && areaOf(event.first) >= FirstBufferArea)
                        forEachLane(event.acting, [&](int lane) { places[lane] = detail.placesOf(event)[lane]; });
                    requests.emplace(block, &warp - warps.data(), event.site, event.acting, places);
                }
            }
        }
        return requests;
    };
    CHECK(Json(one.totals) == Json(other.totals));
    CHECK((requestsOf(one) == requestsOf(other)));
    CHECK((one.touches == other.touches));
}

void checkResult(LaunchSpec spec, const std::string& buffer, const std::string& expected, double tolerance) {
    spec.expected.push_back({buffer, expected, tolerance});
    CAPTURE(spec.kernel, expected);
    for (const Trace& trace : {runOnDevice(spec).trace, runInDetail(spec)}) {
        const Launch& launch = trace.launch();
        if (const Finding* fault = launch.fault()) FAIL(fault->message);
        const Verdict& verdict = launch.verdicts.at(0);
        CAPTURE(launch.detail.has_value(), verdict.firstWrong, verdict.got, verdict.expected);
        CHECK(verdict.wrong == 0);
        INFO(launch.whyNoDetail);
        CHECK(launch.whyNoDetail.empty());
        CHECK(std::ssize(launch.blocks) == launch.shape.grid.volume());
    }
}

LaunchSpec awkward(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments) {
    return specOf("kernels/awkward.cu", kernel, grid, block, arguments);
}

LaunchSpec pattern(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments) {
    return specOf("kernels/patterns.cu", kernel, grid, block, arguments);
}

LaunchSpec tiles(const std::string& kernel, const std::string& pitch) {
    return specOf("kernels/tiles.cu", kernel, "1", "32", {"f16[1024]:i", "f32[256]:0", pitch});
}

LaunchSpec fetches(const std::string& kernel, const std::string& texture, std::vector<std::string> numbers) {
    numbers.insert(numbers.begin(), {texture, "f32[32]:0"});
    return specOf("kernels/textures.cu", kernel, "1", "32", numbers);
}

std::vector<LaunchSpec> featureCases() {
    std::vector<LaunchSpec> specs;
    const Regex feature(R"(FEATURE\((\w+)\))");
    for (const char* file : {"kernels/features.cu", "kernels/tensor.cu"}) {
        const auto matches = feature.findAll(readFile(fixture(file)));
        REQUIRE(!matches.empty());
        for (const auto& match : matches) specs.push_back(specOf(file, match[1], "3", "96", {"i32[288]:0"}));
    }
    return specs;
}

std::vector<LaunchSpec> contrastingCases() {
    const Path reference = "reference/kernels.cu";
    return {specOf(reference, "matAddRowsOnX", "3,3", "7,9", {"f32[400]:i", "f32[400]:1", "f32[400]:0", "20"}),
            specOf(reference, "sharedGather8", "1", "1024", {"f64[1024]:i", "f64[1024]:0", "2"}),
            specOf(reference, "sharedGather16", "1", "64", {"f32[256]:i", "f32[256]:0", "0"}),
            specOf(reference, "collatzSteps", "1", "40", {"i32[40]:i%12", "i32[40]:0"}),
            specOf(reference, "histogram", "2", "32", {"u8[150]:i*37", "i32[64]:0", "150"}),
            pattern("sides", "2", "48", {"f32[96]:0", "3", "5"}),
            pattern("everyArea", "1", "32", {"i32[32]:0"})};
}

int lineOf(const LaunchSpec& spec, const std::string& text) {
    const auto place = spec.source.text.find(text);
    REQUIRE(place != std::string::npos);
    return 1 + static_cast<int>(std::ranges::count(spec.source.text.substr(0, place), '\n'));
}

} // namespace gg::test
