#include "core/device/clusters.h"

#include "core/base/numbers.h"
#include "core/device/occupancy.h"

namespace gg {

std::vector<std::vector<int>> smsOfGpcs(const DeviceInfo& device) {
    constexpr int smsOfFullGpc = 18;
    const int count = device.gpcCount > 0 ? device.gpcCount : ceilDiv(device.smCount, smsOfFullGpc);
    std::vector<std::vector<int>> gpcs(count);
    // The toy's groups are neighbours, which is easier to see.
    for (int sm = 0; sm < device.smCount; ++sm)
        gpcs[device.isToy() ? sm * count / device.smCount : sm / 2 % count].push_back(sm);
    return gpcs;
}

std::int64_t largestCluster(const DeviceInfo& device) {
    if (!device.hasClusters()) return 1;
    const std::int64_t most = device.major >= 12 ? portableClusterBlocks : maxClusterBlocks;
    return std::min<std::int64_t>(most, std::ssize(smsOfGpcs(device).front()));
}

std::int64_t clustersThatFit(const DeviceInfo& device, int blocksPerSm, const Dim3& cluster) {
    const std::int64_t blocks = cluster.volume();
    if (blocks > largestCluster(device)) return 0;
    std::int64_t clusters = 0;
    for (const auto& sms : smsOfGpcs(device))
        if (std::ssize(sms) >= blocks)
            clusters += std::ssize(sms) * std::min(blocksPerSm, clusteredBlocksPerSm) / blocks;
    return clusters;
}

std::int64_t clustersThatFit(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape) {
    return occupancyOf(device, kernel, shape).blocksPerGpu / shape.cluster.volume();
}

} // namespace gg
