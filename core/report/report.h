#pragma once

#include "core/device/occupancy.h"
#include "core/trace/trace.h"

/// What the command line prints. The JSON is a public contract: add to it, and do not rename.
namespace gg::report {

enum class Format { Text, Json };

std::string of(const Trace& trace, Format format);
std::string of(const Occupancy& occupancy, const DeviceInfo& device, Format format);
std::string of(const std::vector<DeviceInfo>& devices, Format format);

} // namespace gg::report
