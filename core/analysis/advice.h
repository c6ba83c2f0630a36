#pragma once

#include "core/analysis/schedule.h"

namespace gg {

/// The launch's faults and hazards, and then advice on what makes it slower than it need be. docs/findings.md gives
/// the thresholds.
std::vector<Finding> findingsOf(const Launch& launch, const DeviceInfo& device, const Schedule& schedule);

} // namespace gg
