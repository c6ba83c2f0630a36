#pragma once

#include "core/report/report.h"
#include "core/run/calibration.h"

namespace gg::report {

/// `file` is where the preset has been saved.
std::string of(const DeviceInfo& preset, const Path& file, const std::vector<TimeComparison>& times, Format format);

} // namespace gg::report
