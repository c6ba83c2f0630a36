#pragma once

#include "core/analysis/schedule.h"

namespace gg {

/// A few plain sentences on what the launch did, all computed from its records.
std::vector<std::string> narrate(const Launch& launch, const Schedule& schedule);

/// "c is right: 1,024 elements", or which are wrong.
std::string verdictText(const Verdict& verdict);

/// "Measured on NVIDIA H200"
std::string provenanceText(const Trace& trace);

/// Puts the share that `samePlacement` gives into a sentence.
std::string placementText(double share);

/// Where the times come from: the timer's step and what the probes cost, or the model.
std::string methodText(const Trace& trace, const Launch& launch);

/// What limits the trust in this launch's picture, or nothing.
std::string caveatText(const Launch& launch);

/// "1,200 of 4,096 blocks, 5 s left"
std::string progressText(const Progress& progress);

/// "142 ns · 5.61 TB/s"
std::string levelText(const Measurements::Level& level);

/// "warps and registers"
std::string limiterText(const Occupancy& occupancy);

} // namespace gg
