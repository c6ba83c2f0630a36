#pragma once

#include "core/device/device_info.h"
#include "core/launch/shape.h"

#include <vector>

namespace gg {

/// Every GPU that has clusters takes so many blocks in one. A kernel must ask for more.
constexpr std::int64_t portableClusterBlocks = 8;
constexpr std::int64_t maxClusterBlocks = 16;
/// In a launch with clusters an SM holds no more blocks than this, by the driver's answers for an H100.
constexpr int clusteredBlocksPerSm = 8;

/// The SMs of each GPC, the largest first. A GPC is a group of SMs, and a cluster stays within one. The driver does not
/// tell the groups, and they vary from chip to chip, so the SMs are dealt out in pairs, as evenly as can be.
std::vector<std::vector<int>> smsOfGpcs(const DeviceInfo& device);

/// The most blocks in a cluster, for a kernel that may exceed the portable size. It is 1 on a GPU without clusters.
std::int64_t largestCluster(const DeviceInfo& device);

/// How many clusters of this shape run at once, if an SM has room for so many of their blocks.
std::int64_t clustersThatFit(const DeviceInfo& device, int blocksPerSm, const Dim3& cluster);
std::int64_t clustersThatFit(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape);

} // namespace gg
