#pragma once

#include "app/window/model/engine.h"

namespace gg {

/// The GPUs and presets that there are, and the one that runs go to.
class Devices : public QObject {
    Q_OBJECT

public:
    Devices(RunOptions options, const Backend& backend);

    /// Empty while they are being looked for. Nothing runs until then.
    const std::optional<Runner::Gpus>& gpus() const { return gpus_; }
    /// The GPUs, and then the presets. It is empty until the GPUs are known.
    const std::vector<DeviceInfo>& all() const { return all_; }
    /// Returns null for a device that is not listed, such as one on a host that has not been reached yet.
    const DeviceInfo* find(const std::string& id) const;
    void add(const DeviceInfo& device);

    const std::string& current() const { return options_.device; }
    /// For a run of every block on the current device.
    const RunOptions& options() const { return options_; }
    /// Makes a device the current one, and runs nothing.
    void use(const std::string& id);
    /// The user has asked for this device. The preset of a class's card then lasts until another device is asked for.
    void remember(const DeviceInfo& device);
    /// A Python kernel cannot be compiled for another device, so it goes on with the simulated one that it ran on.
    void suit(const Trace& trace);

signals:
    void changed();
    void gpusFound();
    void presetRemembered(const QString& id);

private:
    void listToy();

    RunOptions options_;
    std::optional<Runner::Gpus> gpus_;
    std::vector<DeviceInfo> all_;
    LatestJob search_;
};

} // namespace gg
