#include "tests/devices/device_under_test.h"

#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {

RunOutcome runOnDevice(const LaunchSpec& spec, std::vector<std::string> dumps, RecordOptions options) {
    static Runner runner;
    return runner.run(spec, {deviceUnderTest(), options, std::move(dumps)});
}

void checkResult(LaunchSpec spec, const std::string& buffer, const std::string& expected, double tolerance) {
    spec.expected.push_back({buffer, expected, tolerance});
    CAPTURE(spec.kernel, expected);
    const Trace trace = runOnDevice(spec).trace;
    if (const Finding* fault = trace.launch().fault()) FAIL(fault->message);
    const Verdict& verdict = trace.launch().verdicts.at(0);
    CAPTURE(verdict.firstWrong, verdict.got, verdict.expected);
    CHECK(verdict.wrong == 0);
    CHECK(std::ssize(trace.launch().blocks) == trace.launch().shape.grid.volume());
}

LaunchSpec awkward(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments) {
    return specOf("kernels/awkward.cu", kernel, grid, block, arguments);
}

int lineOf(const LaunchSpec& spec, const std::string& text) {
    const auto place = spec.source.text.find(text);
    REQUIRE(place != std::string::npos);
    return 1 + static_cast<int>(std::ranges::count(spec.source.text.substr(0, place), '\n'));
}

} // namespace gg::test
