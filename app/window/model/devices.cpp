#include "app/window/model/devices.h"

#include "core/device/presets.h"
#include "core/device/toy_gpu.h"

#include <QSettings>

namespace gg {

Devices::Devices(RunOptions options, const Backend& backend) : options_(std::move(options)) {
    options_.record.sampleBlocks = 0;
    search_.submit([this, &backend](const std::stop_token&) {
        return [this, gpus = backend.gpus()] {
            gpus_ = gpus;
            all_ = gpus.list;
            std::ranges::copy(simulatedDevices(), std::back_inserter(all_));
            if (const auto kept = QSettings().value("preset").toString().toStdString(); current().empty() && find(kept))
                options_.device = kept;
            if (current().empty() || current() == "gpu")
                options_.device = gpus.list.empty() ? defaultPreset : gpus.list[0].id;
            listToy();
            emit gpusFound();
            emit changed();
        };
    });
}

const DeviceInfo* Devices::find(const std::string& id) const {
    const auto found = std::ranges::find(all_, id, &DeviceInfo::id);
    return found == all_.end() ? nullptr : &*found;
}

void Devices::add(const DeviceInfo& device) {
    if (const auto listed = std::ranges::find(all_, device.id, &DeviceInfo::id); listed != all_.end())
        *listed = device;
    else
        all_.push_back(device);
    emit changed();
}

void Devices::use(const std::string& id) {
    if (std::exchange(options_.device, id) == id) return;
    listToy();
    emit changed();
}

void Devices::remember(const DeviceInfo& device) {
    if (device.isToy()) return; // Lessons send students there, which says nothing about their own card.
    const auto id = QString::fromStdString(device.calibration ? device.id : "");
    QSettings().setValue("preset", id);
    if (device.calibration) emit presetRemembered(id);
}

void Devices::suit(const Trace& trace) {
    if (isPython(trace.spec.source) && trace.device.id.starts_with("sim:")) use(trace.device.id);
}

/// The list has one toy GPU, with the settings that were used last.
void Devices::listToy() {
    const auto toy = ToyGpu::named(current());
    const auto listed = std::ranges::find_if(all_, &DeviceInfo::isToy);
    if (!toy || listed == all_.end()) return;
    *listed = toy->info();
    options_.device = listed->id;
}

} // namespace gg
