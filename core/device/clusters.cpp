#include "core/device/clusters.h"

#include "core/base/numbers.h"
#include "core/device/occupancy.h"

namespace gg {

std::vector<int> gpcSizesOf(const DeviceInfo& device) {
    constexpr int smsOfFullGpc = 18;
    const int gpcs = device.gpcCount > 0 ? device.gpcCount : ceilDiv(device.smCount, smsOfFullGpc);
    const int unit = device.isToy() || device.smCount % 2 != 0 ? 1 : 2;
    std::vector<int> sizes(gpcs);
    for (int dealt = 0; dealt < device.smCount / unit; ++dealt) sizes[dealt % gpcs] += unit;
    return sizes;
}

std::int64_t largestCluster(const DeviceInfo& device) {
    if (!device.hasClusters()) return 1;
    const std::int64_t most = device.major >= 12 ? portableClusterBlocks : maxClusterBlocks;
    return std::min<std::int64_t>(most, gpcSizesOf(device).front());
}

std::int64_t clustersThatFit(const DeviceInfo& device, int blocksPerSm, const Dim3& cluster) {
    const std::int64_t blocks = cluster.volume();
    if (blocks > largestCluster(device)) return 0;
    std::int64_t clusters = 0;
    for (const std::int64_t sms : gpcSizesOf(device))
        if (sms >= blocks) clusters += sms * blocksPerSm / blocks;
    return clusters;
}

std::int64_t clustersThatFit(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape) {
    return occupancyOf(device, kernel, shape).blocksPerGpu / shape.cluster.volume();
}

} // namespace gg
