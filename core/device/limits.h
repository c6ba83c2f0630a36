#pragma once

#include "core/device/device_info.h"
#include "core/launch/shape.h"

namespace gg {

constexpr std::int64_t maxThreadsPerBlock = 1024;
constexpr int maxRegistersPerThread = 255;
/// More shared memory than this must be dynamic, and asked for.
constexpr std::int64_t usualSharedBytes = 48 << 10;
constexpr Dim3 maxBlock{1024, 1024, 64};
constexpr Dim3 maxGrid{2147483647, 65535, 65535};
/// Gridglass's own limit: every block of a launch is recorded and drawn.
constexpr std::int64_t maxRecordedBlocks = 1 << 24;

/// Throws a Refusal that explains why no GPU could record this shape.
void checkShape(const Shape& shape);

/// Throws a Refusal that explains why one block of this kernel does not fit on an SM, or one cluster on the GPU.
void checkFit(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape);

} // namespace gg
