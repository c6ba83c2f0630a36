// The attributes and the occupancy of kernels.
#include "core/device/clusters.h"
#include "core/ptx/launches.h"
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return call([&](Runtime& it) {
        const Function& function = it.function(kernel);
        const KernelResources& resources = function.resources;
        const Dim3 cluster = function.ownCluster().value_or(Dim3{0, 0, 0});
        result(attributes) = {.sharedSizeBytes = static_cast<size_t>(resources.sharedBytes),
                              .constSizeBytes = static_cast<size_t>(resources.constantBytes),
                              .localSizeBytes = static_cast<size_t>(resources.localBytes),
                              .maxThreadsPerBlock = function.mostThreads(it.device()),
                              .numRegs = resources.registers,
                              .ptxVersion = it.device().compiledArchitecture(),
                              .binaryVersion = it.device().compiledArchitecture(),
                              .maxDynamicSharedSizeBytes = static_cast<int>(function.dynamicSharedLimit()),
                              .preferredShmemCarveout = function.preferences.carveout,
                              .clusterDimMustBeSet = function.code->needsClusters() ? 1 : 0,
                              .requiredClusterWidth = static_cast<int>(cluster.x),
                              .requiredClusterHeight = static_cast<int>(cluster.y),
                              .requiredClusterDepth = static_cast<int>(cluster.z),
                              .clusterSchedulingPolicyPreference = function.preferences.clusterPolicy,
                              .nonPortableClusterSizeAllowed = function.preferences.allowsLargeClusters ? 1 : 0};
    });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return call([&](Runtime& it) {
        Function& function = it.function(kernel);
        requireValue(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize && attribute < cudaFuncAttributeMax,
                     "{} is not an attribute that can be set", static_cast<int>(attribute));
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            const std::int64_t most = it.device().sharedPerBlock - function.resources.sharedBytes;
            requireValue(value >= 0 && value <= most,
                         "it asks for {} bytes of dynamic shared memory, and this kernel can have {} on the {}", value,
                         most, it.device().name);
            function.preferences.mostDynamicShared = value;
        } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
            requireValue(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                         "the carve-out is a percentage, and it is {}", value);
            function.preferences.carveout = value;
        } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
            function.preferences.allowsLargeClusters = value != 0;
        } else if (attribute == cudaFuncAttributeClusterSchedulingPolicyPreference) {
            function.preferences.clusterPolicy = value;
        } else if (attribute != cudaFuncAttributeClusterDimMustBeSet) {
            require(!function.code->clusterSize(), cudaErrorNotPermitted, "the kernel has __cluster_dims__ of its own");
            requireValue(value >= 0, "a side of a cluster cannot be {}", value);
            auto& [x, y, z] = function.preferences.cluster;
            *std::array{&x, &y, &z}.at(attribute - cudaFuncAttributeRequiredClusterWidth) = value;
        }
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
    return call([&](Runtime& it) {
        it.function(kernel);
        requireCachePreference(preference);
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t sharedBytes) {
    return call([&](Runtime& it) {
        const Function& function = it.function(kernel);
        requireValue(threads > 0, "it asks about blocks of {} threads", threads);
        result(blocks) = function.blocksPerSm(it.device(), threads, sharedBytes);
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t sharedBytes, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, sharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks, int threads) {
    return call([&](Runtime& it) {
        const Function& function = it.function(kernel);
        requireValue(threads > 0 && blocks > 0 && function.blocksPerSm(it.device(), threads, 0) >= blocks,
                     "an SM cannot hold {} blocks of {} threads of this kernel", blocks, threads);
        size_t most = 0;
        for (size_t step = 1 << 20; step > 0; step /= 2)
            if (function.blocksPerSm(it.device(), threads, most + step) >= blocks) most += step;
        result(bytes) = most;
    });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                 const cudaLaunchConfig_t* configuration) {
    return call([&](Runtime& it) {
        const Function& function = it.function(kernel);
        const Shape shape = requestOf(kernel, result(configuration)).shape;
        const auto most = function.ownCluster().value_or(Dim3{mostClusterBlocks(function, it.device())}).volume();
        result(blocks) =
            function.blocksPerSm(it.device(), shape.block.volume(), shape.sharedBytes) > 0 ? static_cast<int>(most) : 0;
    });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel, const cudaLaunchConfig_t* configuration) {
    return call([&](Runtime& it) {
        const Function& function = it.function(kernel);
        const Shape shape = withCluster(requestOf(kernel, result(configuration)), function, it.device());
        const int blocks = function.blocksPerSm(it.device(), shape.block.volume(), shape.sharedBytes);
        result(clusters) = it.streams->activeClusters(function.callWith(shape, {}))
                               .value_or(static_cast<int>(clustersThatFit(it.device(), blocks, shape.cluster)));
    });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig) {
    return call([&](Runtime& it) { it.function(kernel); });
}
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device) {
    if (device != 0) return callWithoutDevice([&] { requireDevice(device); });
    return callAs(__func__, [&] { return cudaFuncSetAttribute(kernel, attribute, value); });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
    return call([&](Runtime& it) { result(name) = it.function(kernel).entry.c_str(); });
}
// Programs count a kernel's parameters by asking until this fails.
cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
    return call([&](Runtime& it) {
        const ptx::Function& code = *it.function(kernel).code;
        if (index >= code.parameters.size()) throw Failure{.code = cudaErrorInvalidValue, .isUntold = true};
        result(offset) = ptx::parameterOffsets(code)[index];
        if (bytes) *bytes = code.parameters[index].bytes();
    });
}

// A kernel has one handle, whatever its type.
cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
    return call([&](Runtime& it) {
        it.function(kernel);
        result(handle) = static_cast<cudaKernel_t>(const_cast<void*>(kernel));
    });
}
cudaError_t cudaGetFuncBySymbol(cudaFunction_t* handle, const void* kernel) {
    return callAs(__func__, [&] { return cudaGetKernel(reinterpret_cast<cudaKernel_t*>(handle), kernel); });
}
