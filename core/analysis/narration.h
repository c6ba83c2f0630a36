#pragma once

#include "core/analysis/schedule.h"

namespace gg {

/// A few plain sentences on what the launch did, all computed from its records.
std::vector<std::string> narrate(const Launch& launch, const Schedule& schedule);

/// "c is right: all 1,024 elements", or which are wrong.
std::string verdictText(const Verdict& verdict);

/// The timer's step and what the probes cost.
std::string probeText(const ProbeReport& probes);

/// How the probes changed the kernel beyond its time, or nothing if they did not.
std::string probeWarning(const ProbeReport& probes);

/// "warps and registers"
std::string limiterText(const Occupancy& occupancy);

} // namespace gg
