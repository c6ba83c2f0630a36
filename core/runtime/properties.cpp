#include "core/runtime/attributes.h"

namespace gg::runtime {

cudaDeviceProp propertiesOf(const DeviceInfo& device) {
    const auto ask = [&]<class Field>(Field& field, cudaDeviceAttr attribute) {
        field = static_cast<Field>(attributeOf(device, attribute).value_or(0));
    };
    const auto askEach = [&](int* fields, std::initializer_list<cudaDeviceAttr> attributes) {
        for (const cudaDeviceAttr attribute : attributes) ask(*fields++, attribute);
    };

    cudaDeviceProp all{};
    device.name.copy(all.name, sizeof all.name - 1);
    all.totalGlobalMem = device.memoryBytes;
    ask(all.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
    ask(all.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
    ask(all.warpSize, cudaDevAttrWarpSize);
    ask(all.memPitch, cudaDevAttrMaxPitch);
    ask(all.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
    askEach(all.maxThreadsDim, {cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ});
    askEach(all.maxGridSize, {cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ});
    ask(all.totalConstMem, cudaDevAttrTotalConstantMemory);
    ask(all.major, cudaDevAttrComputeCapabilityMajor);
    ask(all.minor, cudaDevAttrComputeCapabilityMinor);
    ask(all.textureAlignment, cudaDevAttrTextureAlignment);
    ask(all.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
    ask(all.multiProcessorCount, cudaDevAttrMultiProcessorCount);
    ask(all.integrated, cudaDevAttrIntegrated);
    ask(all.canMapHostMemory, cudaDevAttrCanMapHostMemory);
    ask(all.surfaceAlignment, cudaDevAttrSurfaceAlignment);
    ask(all.concurrentKernels, cudaDevAttrConcurrentKernels);
    ask(all.ECCEnabled, cudaDevAttrEccEnabled);
    ask(all.pciBusID, cudaDevAttrPciBusId);
    ask(all.pciDeviceID, cudaDevAttrPciDeviceId);
    ask(all.pciDomainID, cudaDevAttrPciDomainId);
    ask(all.tccDriver, cudaDevAttrTccDriver);
    ask(all.asyncEngineCount, cudaDevAttrAsyncEngineCount);
    ask(all.unifiedAddressing, cudaDevAttrUnifiedAddressing);
    ask(all.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
    ask(all.l2CacheSize, cudaDevAttrL2CacheSize);
    ask(all.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
    ask(all.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    ask(all.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
    ask(all.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
    ask(all.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
    ask(all.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    ask(all.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
    ask(all.managedMemory, cudaDevAttrManagedMemory);
    ask(all.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
    ask(all.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
    ask(all.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
    ask(all.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
    ask(all.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
    ask(all.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
    ask(all.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
    ask(all.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
    ask(all.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    ask(all.pageableMemoryAccessUsesHostPageTables, cudaDevAttrPageableMemoryAccessUsesHostPageTables);
    ask(all.directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
    ask(all.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
    ask(all.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
    ask(all.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
    ask(all.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
    ask(all.sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported);
    ask(all.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported);
    ask(all.timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported);
    ask(all.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
    ask(all.gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported);
    ask(all.gpuDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAFlushWritesOptions);
    ask(all.gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering);
    ask(all.memoryPoolSupportedHandleTypes, cudaDevAttrMemoryPoolSupportedHandleTypes);
    ask(all.deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported);
    ask(all.ipcEventSupported, cudaDevAttrIpcEventSupport);
    ask(all.clusterLaunch, cudaDevAttrClusterLaunch);
    ask(all.deviceNumaConfig, cudaDevAttrNumaConfig);
    ask(all.deviceNumaId, cudaDevAttrNumaId);
    ask(all.mpsEnabled, cudaDevAttrMpsEnabled);
    ask(all.hostNumaId, cudaDevAttrHostNumaId);
    ask(all.gpuPciDeviceID, cudaDevAttrGpuPciDeviceId);
    ask(all.gpuPciSubsystemID, cudaDevAttrGpuPciSubsystemId);
    ask(all.hostNumaMultinodeIpcSupported, cudaDevAttrHostNumaMultinodeIpcSupported);
    ask(all.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
    ask(all.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth);
    askEach(all.maxTexture2D, {cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight});
    askEach(all.maxTexture2DMipmap, {cudaDevAttrMaxTexture2DMipmappedWidth, cudaDevAttrMaxTexture2DMipmappedHeight});
    askEach(all.maxTexture2DLinear, {cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight,
                                     cudaDevAttrMaxTexture2DLinearPitch});
    askEach(all.maxTexture2DGather, {cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight});
    askEach(all.maxTexture3D,
            {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth});
    askEach(all.maxTexture3DAlt,
            {cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTexture3DHeightAlt, cudaDevAttrMaxTexture3DDepthAlt});
    ask(all.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth);
    askEach(all.maxTexture1DLayered, {cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers});
    askEach(all.maxTexture2DLayered, {cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
                                      cudaDevAttrMaxTexture2DLayeredLayers});
    askEach(all.maxTextureCubemapLayered,
            {cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxTextureCubemapLayeredLayers});
    ask(all.maxSurface1D, cudaDevAttrMaxSurface1DWidth);
    askEach(all.maxSurface2D, {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight});
    askEach(all.maxSurface3D,
            {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth});
    askEach(all.maxSurface1DLayered, {cudaDevAttrMaxSurface1DLayeredWidth, cudaDevAttrMaxSurface1DLayeredLayers});
    askEach(all.maxSurface2DLayered, {cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight,
                                      cudaDevAttrMaxSurface2DLayeredLayers});
    ask(all.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth);
    askEach(all.maxSurfaceCubemapLayered,
            {cudaDevAttrMaxSurfaceCubemapLayeredWidth, cudaDevAttrMaxSurfaceCubemapLayeredLayers});
    return all;
}

} // namespace gg::runtime
