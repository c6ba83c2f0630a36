#include "app/cli/commands.h"
#include "app/cli/outputs.h"
#include "core/base/i18n.h"
#include "core/device/presets.h"
#include "core/device/saved_presets.h"
#include "core/report/calibration_report.h"

#include <unistd.h>

namespace gg::cli {
namespace {

void tellIfReplaced(const std::vector<DeviceInfo>& before, const DeviceInfo& added) {
    const auto old = std::ranges::find(before, added.id, &DeviceInfo::id);
    if (old != before.end() && *old != added)
        fmt::print(stderr, "{}\n",
                   i18n("The new preset replaces the earlier {}, which was of the {}.", old->id, old->name));
}

} // namespace

int execute(const DevicesCommand& command) {
    if (!command.added.empty()) {
        const auto before = savedPresets().list;
        const DeviceInfo added = installPreset(Path(command.added));
        fmt::print(stderr, "{}\n", i18n("Added the {}. Choose it with --device {}.", added.name, added.id));
        tellIfReplaced(before, added);
    }
    for (const std::string& problem : savedPresets().problems) fmt::print(stderr, "gridglass: {}\n", problem);
    const Runner::Gpus gpus = Runner().gpus();
    if (gpus.list.empty())
        fmt::print(stderr, "{}\n", i18n("No GPU: {}.", gpus.whyNone));
    else
        for (const auto& [id, why] : gpus.unusable) fmt::print(stderr, "{}.\n", i18n("{} cannot be used: {}", id, why));
    std::vector<DeviceInfo> devices = gpus.list;
    std::ranges::copy(simulatedDevices(), std::back_inserter(devices));
    return print(report::of(devices, formatOf(command.json)));
}

int execute(const CalibrateCommand& command) {
    if (!command.output.empty() && endingOf(command.output) != presetEnding)
        throw Refusal("a preset's file ends in {}, and {} does not", presetEnding, command.output);
    checkOutputs({command.output}, {});
    if (!command.name.empty()) savedPresetId(command.name);
    Runner runner;
    const DeviceInfo gpu = runner.device(command.device);
    if (gpu.isPreset()) throw Refusal("calibrating takes a real GPU, and {} is simulated", gpu.id);
    const std::string id = savedPresetId(command.name.empty() ? presetNameFor(gpu) : command.name);

    fmt::print(
        stderr, "{}\n",
        i18n("Measuring the {}. This takes about a minute, and other work on the GPU would spoil it.", gpu.name));
    const DeviceInfo made = parsePreset(presetText(presetOf(gpu, runner.measure(gpu.id), id)));
    tellIfReplaced(savedPresets().list, made);
    Path file = installPreset(made);
    if (!command.output.empty()) writeFile(file = command.output, presetText(made));

    Runner simulator; // With a worker of its own, so that the GPU stays open
    const auto launches = timingSet();
    const bool showsProgress = ::isatty(STDERR_FILENO) != 0;
    std::vector<TimeComparison> times;
    for (const TimedLaunch& launch : launches) {
        if (showsProgress) fmt::print(stderr, "{}\r", i18n("Launch {} of {}", times.size() + 1, launches.size()));
        times.push_back(
            {launch.name, launch.isFitted, measuredNs(runner, launch, gpu.id), modelledNs(simulator, launch, id)});
    }
    return print(report::of(made, file, times, formatOf(command.json)));
}

} // namespace gg::cli
