#include "core/runtime/attributes.h"

#include "core/device/limits.h"
#include "core/gpu/print_buffer.h"
#include "core/gpu/query.h"

#include <cuda.h>

#include <cmath>

namespace gg::runtime {
namespace {

/// The largest textures and surfaces, which are the same on every preset. Any other attribute gives 0.
int textureLimit(cudaDeviceAttr attribute) {
    switch (attribute) {
    case cudaDevAttrMaxTexture1DWidth:
    case cudaDevAttrMaxTexture2DWidth:
    case cudaDevAttrMaxTexture2DLinearWidth:
    case cudaDevAttrMaxSurface2DWidth: return 131072;
    case cudaDevAttrMaxTexture2DHeight:
    case cudaDevAttrMaxSurface2DHeight: return 65536;
    case cudaDevAttrMaxTexture1DMipmappedWidth:
    case cudaDevAttrMaxTexture2DMipmappedWidth:
    case cudaDevAttrMaxTexture2DMipmappedHeight:
    case cudaDevAttrMaxTexture1DLayeredWidth:
    case cudaDevAttrMaxTexture2DLayeredWidth:
    case cudaDevAttrMaxTexture2DLayeredHeight:
    case cudaDevAttrMaxTexture2DGatherWidth:
    case cudaDevAttrMaxTexture2DGatherHeight:
    case cudaDevAttrMaxTexture3DDepthAlt:
    case cudaDevAttrMaxTextureCubemapWidth:
    case cudaDevAttrMaxTextureCubemapLayeredWidth:
    case cudaDevAttrMaxSurface1DWidth:
    case cudaDevAttrMaxSurface1DLayeredWidth:
    case cudaDevAttrMaxSurface2DLayeredWidth:
    case cudaDevAttrMaxSurface2DLayeredHeight:
    case cudaDevAttrMaxSurfaceCubemapWidth:
    case cudaDevAttrMaxSurfaceCubemapLayeredWidth: return 32768;
    case cudaDevAttrMaxTexture3DWidth:
    case cudaDevAttrMaxTexture3DHeight:
    case cudaDevAttrMaxTexture3DDepth:
    case cudaDevAttrMaxSurface3DWidth:
    case cudaDevAttrMaxSurface3DHeight:
    case cudaDevAttrMaxSurface3DDepth: return 16384;
    case cudaDevAttrMaxTexture3DWidthAlt:
    case cudaDevAttrMaxTexture3DHeightAlt: return 8192;
    case cudaDevAttrMaxTexture1DLayeredLayers:
    case cudaDevAttrMaxTexture2DLayeredLayers:
    case cudaDevAttrMaxSurface1DLayeredLayers:
    case cudaDevAttrMaxSurface2DLayeredLayers: return 2048;
    case cudaDevAttrMaxTextureCubemapLayeredLayers:
    case cudaDevAttrMaxSurfaceCubemapLayeredLayers: return 2046;
    case cudaDevAttrMaxTexture1DLinearWidth: return 1 << 28;
    case cudaDevAttrMaxTexture2DLinearHeight: return 65000;
    case cudaDevAttrMaxTexture2DLinearPitch: return 2097120;
    default: return 0;
    }
}

/// The GPUs that are built for computing have a capability such as 9.0. The others have very few units for doubles.
int floatsPerDouble(const DeviceInfo& device) {
    if (device.minor == 0 && device.major <= 10) return 2;
    return device.major == 7 ? 32 : 64;
}

std::int64_t presetAttribute(const DeviceInfo& device, cudaDeviceAttr attribute) {
    if (static_cast<int>(attribute) == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED)
        return device.major >= 9 ? 1 : 0;
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return maxBlock.x;
    case cudaDevAttrMaxBlockDimY: return maxBlock.y;
    case cudaDevAttrMaxBlockDimZ: return maxBlock.z;
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxPitch: return maxGrid.x;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return maxGrid.y;
    case cudaDevAttrMaxSharedMemoryPerBlock: return usualSharedBytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.sharedPerBlock;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.sharedPerSm;
    case cudaDevAttrReservedSharedMemoryPerBlock: return device.sharedReservedPerBlock;
    case cudaDevAttrTotalConstantMemory: return device.constantBytes;
    case cudaDevAttrWarpSize:
    case cudaDevAttrTexturePitchAlignment: return 32;
    case cudaDevAttrSurfaceAlignment:
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.registersPerSm;
    case cudaDevAttrClockRate: return 1000 * device.clockMhz;
    case cudaDevAttrMemoryClockRate: return std::llround(device.memoryGbPerSecond * 4e6 / device.memoryBusBits);
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusBits;
    case cudaDevAttrMultiProcessorCount: return device.smCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.threadsPerSm;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.blocksPerSm;
    case cudaDevAttrL2CacheSize: return device.l2Bytes;
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return floatsPerDouble(device);
    case cudaDevAttrMaxPersistingL2CacheSize: return device.major >= 8 ? device.l2Bytes * 5 / 8 : 0; // As on an H200
    case cudaDevAttrMaxAccessPolicyWindowSize: return device.major >= 8 ? 128 << 20 : 0;
    case cudaDevAttrClusterLaunch: return device.major >= 9 ? 1 : 0;
    case cudaDevAttrMemSyncDomainCount: return device.major >= 9 ? 4 : 1;
    case cudaDevAttrNumaId: return -1;
    case cudaDevAttrAsyncEngineCount: return 2;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return textureLimit(attribute);
    }
}

/// These promise what a GPU may have and Gridglass lacks. The runtime API numbers its attributes as the driver does.
bool isWithheld(int attribute) {
    constexpr std::array withheld{CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1,
                                  CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V1,
                                  CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V1,
                                  CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS,
                                  CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR,
                                  CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH,
                                  CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES,
                                  CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS,
                                  CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING,
                                  CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES,
                                  CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS,
                                  CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_D3D12_CIG_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_VULKAN_CIG_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK,
                                  CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_MAXIMUM_LENGTH,
                                  CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_HOST_NUMA_MULTINODE_IPC_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                                  CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED};
    return std::ranges::count(withheld, attribute) > 0;
}

} // namespace

std::optional<int> attributeOf(const DeviceInfo& device, cudaDeviceAttr attribute) {
    if (attribute <= 0 || attribute >= cudaDevAttrMax) return std::nullopt;
    if (isWithheld(attribute)) return 0;
    return device.isPreset() ? presetAttribute(device, attribute) : queryAttribute(device, attribute);
}

std::map<cudaLimit, std::size_t> usualLimitsOf(const DeviceInfo& device) {
    std::map<cudaLimit, std::size_t> limits{
        {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, usualPrintBytes(device)},
        {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
        {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
    if (device.major < 9) limits[cudaLimitDevRuntimeSyncDepth] = 2;
    return limits;
}

} // namespace gg::runtime
