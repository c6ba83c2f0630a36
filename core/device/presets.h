#pragma once

#include "core/device/device_info.h"

#include <vector>

namespace gg {

const std::vector<DeviceInfo>& presets();

/// The device of a computer with no GPU.
constexpr const char* defaultPreset = "sim:h100";

/// The built-in presets, the user's own, and then the toy GPU.
std::vector<DeviceInfo> simulatedDevices();

/// The preset or toy GPU with an id such as "sim:a100". Throws Refusal, listing the ids, when there is none.
DeviceInfo preset(std::string_view id);

/// The id of the preset that is nearest to a device.
std::string presetLike(const DeviceInfo& device);

/// The size of L1 and shared memory together, which the driver does not report. 0 if no preset has this architecture.
std::int64_t l1BytesOf(int architecture);

} // namespace gg
