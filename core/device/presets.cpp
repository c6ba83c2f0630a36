#include "core/device/presets.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/device/saved_presets.h"
#include "core/device/toy_gpu.h"

namespace gg {

const std::vector<DeviceInfo>& presets() {
    static const auto all = [] {
        const Json file = Json::parse(readFile(dataPath("resources/gpus.json")));
        std::vector<DeviceInfo> devices;
        for (Json product : file.at("products")) {
            product.update(file.at("architectures").at(product.at("architecture").get<std::string>()));
            devices.push_back(product.get<DeviceInfo>());
        }
        return devices;
    }();
    return all;
}

std::vector<DeviceInfo> simulatedDevices() {
    auto devices = presets();
    std::ranges::copy(savedPresets().list, std::back_inserter(devices));
    devices.push_back(ToyGpu().info());
    return devices;
}

DeviceInfo preset(std::string_view id) {
    if (const auto toy = ToyGpu::named(id)) return toy->info();
    if (const auto found = std::ranges::find(presets(), id, &DeviceInfo::id); found != presets().end()) return *found;
    if (auto saved = savedPreset(id)) return *saved;
    if (id.ends_with(presetEnding))
        throw Refusal("{0} is a preset's file; `gridglass devices --add {0}` makes it a device and prints its name",
                      id);
    std::vector<std::string> ids;
    for (const auto& device : simulatedDevices()) ids.push_back(device.id);
    throw Refusal("there is no device '{}'; use gpu, gpu:N, {}", id, join(ids));
}

std::string presetLike(const DeviceInfo& device) {
    // A trace may come from somebody else's preset.
    if (device.isPreset() && (!device.calibration || savedPreset(withoutHost(device.id))))
        return withoutHost(device.id);
    const auto distance = [&](const DeviceInfo& other) {
        return std::pair(std::abs(other.architecture() - device.architecture()),
                         std::abs(other.l2Bytes - device.l2Bytes));
    };
    return std::ranges::min_element(presets(), {}, distance)->id;
}

std::int64_t l1BytesOf(int architecture) {
    const auto found = std::ranges::find(presets(), architecture, &DeviceInfo::architecture);
    return found == presets().end() ? 0 : found->l1Bytes;
}

} // namespace gg
