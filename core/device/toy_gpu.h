#pragma once

#include "core/device/device_info.h"

#include <optional>
#include <string_view>

namespace gg {

/// A made-up GPU, small enough to be drawn whole. Its SMs have room for so many blocks, however large those are.
struct ToyGpu {
    static constexpr int mostSms = 16, mostBlocksPerSm = 8;

    int sms = 2, blocksPerSm = 2;
    int gpcs = 0; ///< The toy has clusters only if its SMs are put into such groups.

    /// Reads an id such as "sim:toy,sms=4,blocks=1". It is empty for another device's, and throws Refusal for a toy
    /// whose settings are wrong.
    static std::optional<ToyGpu> named(std::string_view id);

    /// Names only the settings that differ from the usual ones, so that equal toys have equal ids.
    std::string id() const;
    DeviceInfo info() const;
};

} // namespace gg
