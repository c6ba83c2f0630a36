#pragma once

#include "core/detail/detail.h"
#include "core/launch/arguments.h"
#include "core/launch/shape.h"

namespace gg {

/// A buffer after the launch, on the host.
struct BufferState {
    const BoundArgument& argument;
    std::span<const char> values;
    std::span<const char> expected;      ///< Empty if nothing differs from it
    std::span<const std::uint32_t> uses; ///< As in TracedBuffer
};

/// Fills `detail.buffers`, which takes its sites and events.
void mapBuffers(Detail& detail, const std::vector<BufferState>& buffers, const std::vector<BoundArgument>& arguments,
                const Shape& shape);

} // namespace gg
