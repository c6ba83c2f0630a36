#pragma once

#include "core/run/runner.h"

/// Holds the simulator's model of time against a real card.
namespace gg {

struct TimedLaunch {
    std::string name;
    bool isFitted = false; ///< Whether the model's constants were chosen with it in view
    LaunchSpec spec;
};

/// The launches of kernels/timing_set.json.
std::vector<TimedLaunch> timingSet();

struct TimeComparison {
    std::string name;
    bool isFitted = false;
    double measuredNs = 0, modelledNs = 0;
    GG_FIELDS(name, isFitted, measuredNs, modelledNs)

    /// The longer of the two, divided by the shorter.
    double factor() const { return std::max(measuredNs / modelledNs, modelledNs / measuredNs); }
};

/// A card as the driver describes it, with the clock and the memory that the microbenchmarks have found.
DeviceInfo presetOf(const DeviceInfo& gpu, const Measurements& measured, const std::string& id);

/// Without probes, and back to back. Both throw Refusal.
double measuredNs(Runner& runner, const TimedLaunch& launch, const std::string& gpu);
double modelledNs(Runner& runner, const TimedLaunch& launch, const std::string& preset);

} // namespace gg
