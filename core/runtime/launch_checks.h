#pragma once

#include "core/runtime/modules.h"

#include <cuda_runtime_api.h>

namespace gg::runtime {

inline Shape shapeOf(dim3 grid, dim3 block, std::size_t sharedBytes) {
    return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<std::int64_t>(sharedBytes)};
}

/// A launch as the program asks for it.
struct LaunchRequest {
    const void* kernel = nullptr;
    Shape shape;
    void** arguments = nullptr;
    bool isCooperative = false;
    bool namesCluster = false;

    /// The other attributes are hints.
    void take(cudaLaunchAttributeID attribute, const cudaLaunchAttributeValue& value);
};

/// What `take` would need to be told to make such a launch again.
std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributesOf(const KernelCall& call);
LaunchRequest requestOf(const void* kernel, const cudaLaunchConfig_t& configuration, void** arguments = nullptr);

/// The shape with the size of cluster that the launch or the kernel gives. Throws Failure, as does the next.
Shape withCluster(const LaunchRequest& request, const Function& kernel, const DeviceInfo& device);
/// Checks a launch as CUDA does.
void checkLaunch(const Shape& shape, bool isCooperative, const Function& kernel, const DeviceInfo& device);
/// The most blocks that a cluster of this kernel may have.
std::int64_t mostClusterBlocks(const Function& kernel, const DeviceInfo& device);

/// The driver's other way to pass arguments is one buffer, which a list of keys and values names.
std::vector<void*> argumentsInBuffer(void** extra, const Function& kernel);

} // namespace gg::runtime
