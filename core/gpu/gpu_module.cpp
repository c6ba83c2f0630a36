#include "core/gpu/gpu_module.h"

#include "core/device/clusters.h"
#include "core/probes/print_probe.h"

#include <bit>

namespace gg {
namespace {

/// A launch in clusters, as the driver takes it.
class ClusterLaunch {
public:
    ClusterLaunch(CUfunction function, const Shape& shape, bool cooperative = false, CUstream stream = nullptr) {
        const auto& [grid, block, shared, cluster] = shape;
        const auto narrow = [](std::int64_t size) { return static_cast<unsigned>(size); };
        if (cluster.volume() > portableClusterBlocks)
            GG_CUDA(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
        attributes_[0].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
        attributes_[0].value.clusterDim = {narrow(cluster.x), narrow(cluster.y), narrow(cluster.z)};
        attributes_[1].id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
        attributes_[1].value.cooperative = 1;
        config_ = {narrow(grid.x),  narrow(grid.y), narrow(grid.z), narrow(block.x),    narrow(block.y),
                   narrow(block.z), narrow(shared), stream,         attributes_.data(), cooperative ? 2U : 1U};
    }
    ClusterLaunch(const ClusterLaunch&) = delete;
    ClusterLaunch& operator=(const ClusterLaunch&) = delete;

    const CUlaunchConfig* config() const { return &config_; }

private:
    std::array<CUlaunchAttribute, 2> attributes_{};
    CUlaunchConfig config_{};
};

} // namespace

Memory allocateOnGpu(std::size_t bytes) {
    CUdeviceptr address = 0;
    GG_CUDA(cuMemAlloc, &address, std::max<std::size_t>(bytes, 1));
    return {{std::bit_cast<char*>(address), [address](char*) { driver().cuMemFree(address); }}, bytes};
}

Memory allocatePinnedForGpu(std::size_t bytes) {
    void* pointer = nullptr;
    GG_CUDA(cuMemHostAlloc, &pointer, std::max<std::size_t>(bytes, 1), 0);
    return {{static_cast<char*>(pointer), driver().cuMemFreeHost}, bytes};
}

void queueCopy(char* to, const char* from, std::size_t bytes) {
    GG_CUDA(cuMemcpyAsync, std::bit_cast<CUdeviceptr>(to), std::bit_cast<CUdeviceptr>(from), bytes, nullptr);
}

GpuModule::GpuModule(const std::string& cubin, const std::vector<std::string>& globals) {
    CUmodule module = nullptr;
    GG_CUDA(cuModuleLoadData, &module, cubin.data());
    module_.reset(module, driver().cuModuleUnload);
    printCalls_ = variable(printCounter);
    for (const auto& name : globals) {
        const auto bytes = variable(name);
        if (bytes.empty()) continue;
        globals_.push_back({bytes.data(), allocateOnGpu(bytes.size())});
        queueCopy(globals_.back().initial.pointer.get(), bytes.data(), bytes.size());
    }
}

std::span<char> GpuModule::variable(const std::string& name) const {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    if (driver().cuModuleGetGlobal(&address, &bytes, module_.get(), name.c_str()) != CUDA_SUCCESS) return {};
    return {std::bit_cast<char*>(address), bytes};
}

CUfunction GpuModule::kernel(const std::string& name, const DeviceInfo& device) const {
    CUfunction found = function(name);
    int own = 0;
    GG_CUDA(cuFuncGetAttribute, &own, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, found);
    GG_CUDA(cuFuncSetAttribute, found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            static_cast<int>(device.sharedPerBlock - own));
    return found;
}

CUfunction GpuModule::function(const std::string& name) const {
    CUfunction function = nullptr;
    GG_CUDA(cuModuleGetFunction, &function, module_.get(), name.c_str());
    return function;
}

void GpuModule::resetGlobals() const {
    for (const auto& [address, initial] : globals_) queueCopy(address, initial.pointer.get(), initial.size);
}

std::vector<void*> pointersTo(const std::vector<std::string>& arguments) {
    std::vector<void*> pointers;
    pointers.reserve(arguments.size());
    for (const auto& argument : arguments) pointers.push_back(const_cast<char*>(argument.data()));
    return pointers;
}

int activeClusters(CUfunction function, const Shape& shape) {
    int clusters = 0;
    GG_CUDA(cuOccupancyMaxActiveClusters, &clusters, function, ClusterLaunch(function, shape).config());
    return clusters;
}

void queueLaunch(CUfunction function, const Shape& shape, std::vector<void*> arguments, bool cooperative,
                 CUstream stream) {
    const auto& [grid, block, shared, cluster] = shape;
    if (shape.hasClusters())
        GG_CUDA(cuLaunchKernelEx, ClusterLaunch(function, shape, cooperative, stream).config(), function,
                arguments.data(), nullptr);
    else if (cooperative)
        GG_CUDA(cuLaunchCooperativeKernel, function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, stream,
                arguments.data());
    else
        GG_CUDA(cuLaunchKernel, function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, stream,
                arguments.data(), nullptr);
}

} // namespace gg
