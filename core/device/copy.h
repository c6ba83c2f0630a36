#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <string>

namespace gg {

enum class Direction { HostToDevice, DeviceToHost, DeviceToDevice, HostToHost, Fill };

/// A copy or a fill that has run.
struct Copy {
    Direction direction = Direction::HostToDevice;
    std::string buffer;
    std::int64_t bytes = 0;
    std::int64_t durationNs = 0;
    bool isPrefetch = false; ///< Of managed memory
    GG_FIELDS(direction, buffer, bytes, durationNs, isPrefetch)

    bool operator==(const Copy&) const = default;
};

} // namespace gg
