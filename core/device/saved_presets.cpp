#include "core/device/saved_presets.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/device/presets.h"

#include <set>

namespace gg {
namespace {

constexpr int presetVersion = 1;
constexpr std::string_view simulatorPrefix = "sim:";

Path presetFolder() { return userFolder() / "gpus"; }

bool isPresetName(std::string_view name) {
    return !name.empty() && name.size() <= 40 &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

Path fileOfPreset(std::string_view id) {
    return presetFolder() / (std::string(id.substr(simulatorPrefix.size())) + presetEnding);
}

/// Reading would pass over a mistyped key, and its figure would silently be another.
void checkKeys(const Json& given, const Json& wanted) {
    for (const auto& [key, value] : given.items())
        if (!wanted.contains(key)) throw Refusal("a preset has no key '{}'", key);
    for (const auto& [key, example] : wanted.items()) {
        if (!given.contains(key)) throw Refusal("its {} is missing", key);
        const Json& value = given[key];
        if (std::string_view(value.type_name()) != example.type_name())
            throw Refusal("its {} is {}, and must be of the type {}", key, jsonText(value), example.type_name());
        if (example.is_number_integer() && !value.is_number_integer())
            throw Refusal("its {} is {}, and must be a whole number", key, jsonText(value));
        if (example.is_object()) checkKeys(value, example);
    }
}

void checkFigures(const DeviceInfo& gpu) {
    const auto check = [](const char* key, auto value, double least, double most) {
        if (!(static_cast<double>(value) >= least && static_cast<double>(value) <= most))
            throw Refusal("its {} is {}, and must be from {} to {}", key, value, least, most);
    };
    constexpr double kib = 1024, gib = kib * kib * kib;
    constexpr std::array architectures{75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
    check("major", gpu.major, 7, 20);
    check("minor", gpu.minor, 0, 9);
    if (std::ranges::count(architectures, gpu.architecture()) == 0)
        throw Refusal("its major and minor give the compute capability {}, which CUDA 13 does not know",
                      gpu.computeCapability());
    check("smCount", gpu.smCount, 1, 1024);
    check("gpcCount", gpu.gpcCount, 0, gpu.smCount);
    check("threadsPerSm", gpu.threadsPerSm, 1024, 4096);
    check("blocksPerSm", gpu.blocksPerSm, 1, 64);
    check("registersPerSm", gpu.registersPerSm, 32 * kib, 256 * kib);
    check("sharedPerSm", gpu.sharedPerSm, 48 * kib, kib * kib);
    check("sharedPerBlock", gpu.sharedPerBlock, 48 * kib, static_cast<double>(gpu.sharedPerSm));
    check("sharedReservedPerBlock", gpu.sharedReservedPerBlock, 0, 16 * kib);
    check("l1Bytes", gpu.l1Bytes, 0, 4 * kib * kib);
    check("l2Bytes", gpu.l2Bytes, 64 * kib, 4 * gib);
    check("constantBytes", gpu.constantBytes, kib, kib * kib);
    check("memoryBytes", gpu.memoryBytes, gib / 4, 4096 * gib);
    check("memoryGbPerSecond", gpu.memoryGbPerSecond, 1, 1e5);
    check("clockMhz", gpu.clockMhz, 100, 1e4);
    const Calibration& measured = gpu.calibration.value();
    check("l2LatencyNs", measured.l2LatencyNs, 1, 1e4);
    check("memoryLatencyNs", measured.memoryLatencyNs, 1, 1e4);
    check("calibration's l2GbPerSecond", measured.l2GbPerSecond, 1, 1e6);
    check("calibration's memoryGbPerSecond", measured.memoryGbPerSecond, 1, 1e5);
}

DeviceInfo readPreset(const Path& file) {
    const std::string text = readFile(file, 1 << 20);
    try {
        return parsePreset(text);
    } catch (const Refusal& refusal) {
        throw Refusal("cannot use the preset {}: {}", file.string(), refusal.what());
    }
}

} // namespace

std::string savedPresetId(const std::string& name) {
    const std::string id = std::string(simulatorPrefix) + name;
    if (!isPresetName(name))
        throw Refusal("a preset's name has up to 40 small letters, digits and dashes, and '{}' does not", name);
    if (isToyId(id) || std::ranges::count(presets(), id, &DeviceInfo::id) > 0)
        throw Refusal("the name '{}' is taken by a built-in preset", name);
    return id;
}

std::string presetNameFor(const DeviceInfo& gpu) {
    std::string name = Regex("nvidia|geforce").replaceAll(lowerCase(gpu.name), "");
    name = Regex("[^a-z0-9]+").replaceAll(name, "-").substr(0, 36);
    name = Regex("^-|-$").replaceAll(name, "");
    const bool isTaken = std::ranges::count(presets(), std::string(simulatorPrefix) + name, &DeviceInfo::id) > 0;
    return name.empty() ? "own" : isTaken ? name + "-own" : name;
}

std::string presetText(const DeviceInfo& device) { return printed({{"version", presetVersion}, {"gpu", device}}); }

DeviceInfo parsePreset(std::string_view text) try {
    const Json file = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
        if (depth > 8) throw Refusal("it is nested too deeply");
        return true;
    });
    if (!file.contains("version") || !file.contains("gpu"))
        throw Refusal("it is not a file that `gridglass calibrate` has made");
    if (file["version"] != presetVersion)
        throw Refusal("it is of version {}, and this Gridglass reads version {}", jsonText(file["version"]),
                      presetVersion);
    checkKeys(file["gpu"], DeviceInfo{.calibration = Calibration()});
    auto gpu = file["gpu"].get<DeviceInfo>();
    if (!gpu.id.starts_with(simulatorPrefix)) throw Refusal("its id does not start with {}", simulatorPrefix);
    savedPresetId(gpu.id.substr(simulatorPrefix.size()));
    if (gpu.name.empty() || gpu.name.size() > 80 ||
        std::ranges::any_of(gpu.name, [](unsigned char c) { return c < ' '; }))
        throw Refusal("its name must be one line of at most 80 characters");
    checkFigures(gpu);
    return gpu;
} catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw Refusal("it is damaged: {}", what.substr(what.find(' ') + 1));
}

Path installPreset(const DeviceInfo& device) {
    std::error_code toldByWriting;
    create_directories(presetFolder(), toldByWriting);
    writeFile(fileOfPreset(device.id), presetText(device));
    return fileOfPreset(device.id);
}

DeviceInfo installPreset(const Path& file) {
    DeviceInfo device = readPreset(file);
    installPreset(device);
    return device;
}

std::optional<DeviceInfo> savedPreset(std::string_view id) {
    std::error_code unknown;
    if (!id.starts_with(simulatorPrefix) || !isPresetName(id.substr(simulatorPrefix.size())) ||
        !exists(fileOfPreset(id), unknown))
        return std::nullopt;
    DeviceInfo device = readPreset(fileOfPreset(id));
    device.id = id; // The file may have been given another name.
    return device;
}

SavedPresets savedPresets() {
    std::set<std::string> names;
    std::error_code unknown;
    for (const auto& entry : std::filesystem::directory_iterator(presetFolder(), unknown))
        if (entry.path().extension() == presetEnding) names.insert(entry.path().stem());
    SavedPresets saved;
    for (const std::string& name : names) {
        try {
            if (auto device = savedPreset(savedPresetId(name))) saved.list.push_back(std::move(*device));
        } catch (const Refusal& refusal) {
            saved.problems.emplace_back(refusal.what());
        }
    }
    return saved;
}

} // namespace gg
