#pragma once

#include "core/base/files.h"
#include "core/device/device_info.h"

#include <vector>

/// The presets that `gridglass calibrate` makes of real cards. Each is a file that a teacher can hand to a class.
namespace gg {

constexpr const char* presetEnding = ".gggpu";

/// "sim:" and the name. Throws Refusal if the name cannot be a preset's, or is that of a built-in one.
std::string savedPresetId(const std::string& name);
/// A name for the preset of a card, such as "rtx-4060" for an NVIDIA GeForce RTX 4060.
std::string presetNameFor(const DeviceInfo& gpu);

std::string presetText(const DeviceInfo& device);
/// Throws a Refusal that says what is wrong with it.
DeviceInfo parsePreset(std::string_view text);

/// Makes it one of this user's devices, in place of any with its id. Returns its file.
Path installPreset(const DeviceInfo& device);
/// The same for a file from elsewhere. Throws Refusal.
DeviceInfo installPreset(const Path& file);
/// Null if the user has no such preset. Throws Refusal if its file is damaged.
std::optional<DeviceInfo> savedPreset(std::string_view id);

struct SavedPresets {
    std::vector<DeviceInfo> list;
    std::vector<std::string> problems; ///< Why each of the user's other files cannot be used
};
SavedPresets savedPresets();

} // namespace gg
