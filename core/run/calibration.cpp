#include "core/run/calibration.h"

#include "core/base/json.h"
#include "core/device/memory_model.h"
#include "core/device/presets.h"

namespace gg {
namespace {

Launch runTimed(Runner& runner, const TimedLaunch& launch, const RunOptions& options) {
    Launch ran = std::move(runner.run(launch.spec, options).trace.launch());
    if (const Finding* fault = ran.fault()) throw Refusal("the launch {} failed: {}", launch.name, fault->message);
    return ran;
}

} // namespace

std::vector<TimedLaunch> timingSet() {
    const Source source = Source::read(dataPath("kernels/timing_set.cu"));
    std::vector<TimedLaunch> launches;
    for (const Json& listed : Json::parse(readFile(dataPath("kernels/timing_set.json")))) {
        const auto text = [&](const char* key) { return listed.at(key).get<std::string>(); };
        LaunchSpec spec{.source = source, .kernel = text("kernel")};
        spec.grid = parseAxes(text("grid"));
        spec.block = parseAxes(text("block"));
        for (const Json& argument : listed.at("args"))
            spec.arguments.push_back(parseArgument(argument.get<std::string>()));
        launches.push_back({text("name"), listed.at("isFitted"), std::move(spec)});
    }
    return launches;
}

DeviceInfo presetOf(const DeviceInfo& gpu, const Measurements& measured, const std::string& id) {
    DeviceInfo made = gpu;
    made.id = id;
    made.driverVersion.clear();
    made.hasWatchdog = false;
    // The driver does not tell of the GPCs, so a card gets those of its nearest relative.
    if (gpu.hasClusters()) {
        const DeviceInfo relative = preset(presetLike(gpu));
        made.gpcCount = std::max(1, (relative.gpcCount * gpu.smCount + relative.smCount / 2) / relative.smCount);
    }
    // The driver tells the highest clock, which a card that runs warm does not keep up.
    constexpr double shareOfPeak = 0.986; // The microbenchmark's loop takes the rest.
    const double flopsPerCycle = 2.0 * laneCount * model::schedulers / model::floatInterval(gpu) * gpu.smCount;
    const double sustainedMhz = 1000 * measured.gigaflops / shareOfPeak / flopsPerCycle;
    made.clockMhz = static_cast<int>(std::lround(std::clamp(sustainedMhz, 0.3 * gpu.clockMhz, 1.3 * gpu.clockMhz)));
    made.calibration = {measured.l2.latencyNs, measured.global.latencyNs, measured.l2.gbPerSecond,
                        measured.global.gbPerSecond};
    return made;
}

double measuredNs(Runner& runner, const TimedLaunch& launch, const std::string& gpu) {
    return std::round(runTimed(runner, launch, {gpu, {.rounds = 9, .launchesPerRound = 20}}).probes.plainNs);
}

double modelledNs(Runner& runner, const TimedLaunch& launch, const std::string& preset) {
    return static_cast<double>(runTimed(runner, launch, {preset}).durationNs());
}

} // namespace gg
