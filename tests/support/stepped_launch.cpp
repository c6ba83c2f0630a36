#include "tests/support/stepped_launch.h"

#include "core/device/presets.h"
#include "core/report/values_report.h"
#include "tests/support/fixtures.h"

namespace gg::test {

LaunchSpec specOfText(const std::string& source, std::string_view grid, std::string_view block,
                      const std::vector<std::string>& arguments) {
    LaunchSpec spec = specOf("kernels/planted.cu", "", grid, block, arguments);
    spec.source = {"kernel.cu", source};
    return spec;
}

SteppedLaunch::SteppedLaunch(const LaunchSpec& spec, std::int64_t block, std::int64_t mostBytes)
    : launch(stepper().bind(spec, preset("sim:h100"))),
      steps(stepper().record(launch, {.blocks = {block}, .mostBytes = mostBytes}).steps),
      replay(steps.stage, steps.blocks.at(0)) {}

int SteppedLaunch::lineOf(const std::string& text) const {
    const std::string& source = launch.spec.source.text;
    const auto place = source.find(text);
    if (place == std::string::npos) throw Refusal("no line holds {}", text);
    return 1 + static_cast<int>(std::ranges::count(source.substr(0, place), '\n'));
}

Json SteppedLaunch::inspect(int line, std::int64_t pass) const {
    return Json::parse(report::of(replay, steps::Inspection(replay, {0, line}, pass), report::Format::Json));
}

ElementOrigin SteppedLaunch::origin(const std::string& buffer, std::int64_t index) const {
    return originOf(stepper(), launch, buffer, index, steps::mostRecordBytes);
}

Stepper& SteppedLaunch::stepper() {
    static KernelCache kernels;
    static Stepper shared(kernels);
    return shared;
}

} // namespace gg::test
