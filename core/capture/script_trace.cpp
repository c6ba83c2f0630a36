#include "core/capture/script_trace.h"

#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/capture/capture.h"

namespace gg {
namespace {

std::string kernelKeyOf(const LaunchSpec& spec) {
    const std::string& code = spec.source.prebuilt ? spec.source.prebuilt->ptx : spec.source.text;
    return fmt::format("{} {}", std::hash<std::string>()(code), spec.kernel);
}

std::string shapeKeyOf(const LaunchSpec& spec) { return kernelKeyOf(spec) + chevronText(evaluate(spec).shape); }

} // namespace

ScriptTrace::ScriptTrace(const DeviceInfo& device, RecordOptions most, bool checksAll, Source script)
    : trace{device, device.isPreset() ? Origin::Simulated : Origin::Measured}, most_(std::move(most)),
      checksAll_(checksAll) {
    trace.spec.source = script;
    trace.program = {.sources = {std::move(script)}, .isScript = true};
}

bool ScriptTrace::isWorthKeeping(const LaunchSpec& spec) const {
    return kept_.hasRoomFor(bytesOf(*spec.captured), !seen_.contains(shapeKeyOf(spec)));
}

RecordOptions ScriptTrace::optionsFor(const LaunchSpec& spec) const {
    constexpr std::int64_t mostCheckedInstructions = 100'000'000; // The simulator takes a few seconds for so many.
    RecordOptions options = most_;
    if (!trace.operations.empty() && !isWorthKeeping(spec)) options.detail.reset();
    options.checksHazards = options.checksHazards && (checksAll_ || checkedInstructions_ < mostCheckedInstructions ||
                                                      !seen_.contains(kernelKeyOf(spec)));
    return options;
}

void ScriptTrace::add(const Trace& run, const SourceLine& place) {
    Launch launch = run.launch();
    if (isWorthKeeping(run.spec)) {
        kept_.add(bytesOf(*launch.snapshot));
    } else {
        launch.snapshot.reset();
        if (most_.detail && !launch.detail) launch.whyNoDetail = whyMemoryIsNotKept();
    }
    seen_.insert({kernelKeyOf(run.spec), shapeKeyOf(run.spec)});
    if (launch.hazardsChecked) checkedInstructions_ += launch.simulatedInstructions;
    if (blocks_ >= mostProgramBlocks) launch.spanNs = lastEndNs(std::exchange(launch.blocks, {}));
    blocks_ += std::ssize(launch.blocks);

    auto& sources = trace.program.value().sources;
    launch.source = static_cast<int>(std::ranges::find(sources, run.spec.source) - sources.begin());
    if (launch.source == std::ssize(sources)) sources.push_back(run.spec.source);
    launch.signature = run.spec.kernel;
    const bool isTimed = !launch.fault();
    const std::int64_t startNs = trace.operations.empty() ? 0 : trace.operations.back().endNs();
    trace.operations.push_back({0, std::move(launch), startNs, isTimed, place});
    trace.output += run.output;
    trace.measurements = run.measurements;
}

void ScriptTrace::leaveOut(const LeftOut& kernel) {
    auto& all = trace.program.value().leftOut;
    const auto known =
        std::ranges::find_if(all, [&](const LeftOut& it) { return it.name == kernel.name && it.why == kernel.why; });
    if (known == all.end())
        all.push_back(kernel);
    else
        known->count += kernel.count;
}

void ScriptTrace::note(const std::string& sentence) {
    auto& notes = trace.program.value().notes;
    if (std::ranges::count(notes, sentence) == 0) notes.push_back(sentence);
}

} // namespace gg
