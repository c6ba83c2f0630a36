#include "core/device/limits.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/device/clusters.h"
#include "core/device/occupancy.h"

namespace gg {
namespace {

void checkAxes(std::string_view what, const Dim3& size, const Dim3& most) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (size[axis] < 1) throw Refusal("{}.{} is {}, and must be at least 1", what, axisNames[axis], size[axis]);
        if (size[axis] > most[axis])
            throw Refusal("{}.{} is {} and the limit is {}", what, axisNames[axis], grouped(size[axis]),
                          grouped(most[axis]));
    }
}

void checkCluster(const Shape& shape) {
    checkAxes("cluster", shape.cluster, {maxClusterBlocks, maxClusterBlocks, maxClusterBlocks});
    if (shape.cluster.volume() > maxClusterBlocks)
        throw Refusal("a cluster of {} is {} blocks and the limit is {}", sizeText(shape.cluster),
                      shape.cluster.volume(), maxClusterBlocks);
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (shape.grid[axis] % shape.cluster[axis] != 0)
            throw Refusal("a grid must consist of whole clusters, but grid.{0} is {1} and cluster.{0} is {2}; round "
                          "the grid up to {3}",
                          axisNames[axis], grouped(shape.grid[axis]), shape.cluster[axis],
                          grouped(roundUp(shape.grid[axis], shape.cluster[axis])));
}

void checkClusterFit(const DeviceInfo& device, const Dim3& cluster) {
    if (!device.hasClusters())
        throw Refusal("the {} has no clusters of blocks, which need compute capability 9.0; use a simulated GPU such "
                      "as sim:h100",
                      device.name);
    if (cluster.volume() > largestCluster(device))
        throw Refusal("a cluster of {} blocks is more than the {} that one can have on the {}", cluster.volume(),
                      largestCluster(device), device.name);
}

} // namespace

void checkShape(const Shape& shape) {
    checkAxes("block", shape.block, maxBlock);
    if (shape.block.volume() > maxThreadsPerBlock)
        throw Refusal("a block of {} is {} threads and the limit is {}", sizeText(shape.block),
                      grouped(shape.block.volume()), grouped(maxThreadsPerBlock));
    checkAxes("grid", shape.grid, maxGrid);
    if (shape.grid.volume() > maxRecordedBlocks)
        throw Refusal("the grid has {} blocks, and Gridglass records at most {}", grouped(shape.grid.volume()),
                      grouped(maxRecordedBlocks));
    if (shape.sharedBytes < 0)
        throw Refusal("dynamic shared memory is {} bytes, and cannot be negative", shape.sharedBytes);
    checkCluster(shape);
}

void checkFit(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape) {
    if (shape.hasClusters()) checkClusterFit(device, shape.cluster);
    if (shape.sharedBytes > device.sharedPerBlock - kernel.sharedBytes) {
        const std::string fixed =
            kernel.sharedBytes > 0 ? i18n(" beside the kernel's own {}", grouped(kernel.sharedBytes)) : "";
        throw Refusal("{} bytes of dynamic shared memory{} is more than the {} that a block can have on the {}",
                      grouped(shape.sharedBytes), fixed, grouped(device.sharedPerBlock), device.name);
    }
    if (occupancyOf(device, kernel, shape).blocksPerSm > 0) return;
    const auto warpsThatFit = occupancyOf(device, {.registers = kernel.registers}, {}).limits[1].blocks.value_or(0);
    throw Refusal("at {} registers a thread, an SM's {} registers are enough for {} threads, and this block has {}",
                  kernel.registers, grouped(device.registersPerSm), grouped(warpsThatFit * threadsPerWarp),
                  grouped(shape.block.volume()));
}

} // namespace gg
