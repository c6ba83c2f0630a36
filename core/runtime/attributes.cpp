#include "core/runtime/attributes.h"

#include "core/device/limits.h"
#include "core/gpu/query.h"
#include "core/runtime/failure.h"

#include <cmath>

namespace gg::runtime {
namespace {

/// A preset gives its memory's bandwidth. A clock and a width that multiply to it stand in for the real ones.
constexpr int presetBusBits = 1024;

std::optional<std::int64_t> presetAttribute(const DeviceInfo& device, cudaDeviceAttr attribute) {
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
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.registersPerSm;
    case cudaDevAttrClockRate: return 1000 * device.clockMhz;
    case cudaDevAttrMemoryClockRate: return std::llround(device.memoryGbPerSecond * 4e6 / presetBusBits);
    case cudaDevAttrGlobalMemoryBusWidth: return presetBusBits;
    case cudaDevAttrMultiProcessorCount: return device.smCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.threadsPerSm;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.blocksPerSm;
    case cudaDevAttrL2CacheSize: return device.l2Bytes;
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrMaxTexture1DWidth:
    case cudaDevAttrMaxTexture2DWidth: return 131072;
    case cudaDevAttrMaxTexture2DHeight: return 65536;
    case cudaDevAttrMaxTexture3DWidth:
    case cudaDevAttrMaxTexture3DHeight:
    case cudaDevAttrMaxTexture3DDepth: return 16384;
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
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default:
        return attribute > 0 && attribute < cudaDevAttrMax ? std::optional(0) : std::nullopt; // A feature that it lacks
    }
}

} // namespace

int attributeOf(const DeviceInfo& device, cudaDeviceAttr attribute) {
    const auto value = device.isPreset() ? presetAttribute(device, attribute) : queryAttribute(device, attribute);
    require(value.has_value());
    return static_cast<int>(*value);
}

cudaDeviceProp propertiesOf(const DeviceInfo& device) {
    cudaDeviceProp all{};
    device.name.copy(all.name, sizeof all.name - 1);
    all.totalGlobalMem = device.memoryBytes;
    using Sizes = std::initializer_list<std::pair<size_t*, cudaDeviceAttr>>;
    using Numbers = std::initializer_list<std::pair<int*, cudaDeviceAttr>>;
    for (const auto& [field, attribute] :
         Sizes{{&all.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock},
               {&all.memPitch, cudaDevAttrMaxPitch},
               {&all.totalConstMem, cudaDevAttrTotalConstantMemory},
               {&all.textureAlignment, cudaDevAttrTextureAlignment},
               {&all.texturePitchAlignment, cudaDevAttrTexturePitchAlignment},
               {&all.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor},
               {&all.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin},
               {&all.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock}})
        *field = attributeOf(device, attribute);
    for (const auto& [field, attribute] :
         Numbers{{&all.regsPerBlock, cudaDevAttrMaxRegistersPerBlock},
                 {&all.warpSize, cudaDevAttrWarpSize},
                 {&all.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock},
                 {&all.maxThreadsDim[0], cudaDevAttrMaxBlockDimX},
                 {&all.maxThreadsDim[1], cudaDevAttrMaxBlockDimY},
                 {&all.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ},
                 {&all.maxGridSize[0], cudaDevAttrMaxGridDimX},
                 {&all.maxGridSize[1], cudaDevAttrMaxGridDimY},
                 {&all.maxGridSize[2], cudaDevAttrMaxGridDimZ},
                 {&all.major, cudaDevAttrComputeCapabilityMajor},
                 {&all.minor, cudaDevAttrComputeCapabilityMinor},
                 {&all.multiProcessorCount, cudaDevAttrMultiProcessorCount},
                 {&all.integrated, cudaDevAttrIntegrated},
                 {&all.canMapHostMemory, cudaDevAttrCanMapHostMemory},
                 {&all.maxTexture1D, cudaDevAttrMaxTexture1DWidth},
                 {&all.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth},
                 {&all.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight},
                 {&all.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth},
                 {&all.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight},
                 {&all.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth},
                 {&all.concurrentKernels, cudaDevAttrConcurrentKernels},
                 {&all.ECCEnabled, cudaDevAttrEccEnabled},
                 {&all.pciBusID, cudaDevAttrPciBusId},
                 {&all.pciDeviceID, cudaDevAttrPciDeviceId},
                 {&all.pciDomainID, cudaDevAttrPciDomainId},
                 {&all.asyncEngineCount, cudaDevAttrAsyncEngineCount},
                 {&all.unifiedAddressing, cudaDevAttrUnifiedAddressing},
                 {&all.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth},
                 {&all.l2CacheSize, cudaDevAttrL2CacheSize},
                 {&all.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor},
                 {&all.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported},
                 {&all.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported},
                 {&all.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported},
                 {&all.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor},
                 {&all.managedMemory, cudaDevAttrManagedMemory},
                 {&all.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess},
                 {&all.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess},
                 {&all.computePreemptionSupported, cudaDevAttrComputePreemptionSupported},
                 {&all.cooperativeLaunch, cudaDevAttrCooperativeLaunch},
                 {&all.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor},
                 {&all.hostRegisterSupported, cudaDevAttrHostRegisterSupported},
                 {&all.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported}})
        *field = attributeOf(device, attribute);
    return all;
}

} // namespace gg::runtime
