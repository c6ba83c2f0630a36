// Comes before every file that nvcc compiles. It gives back what textbooks and courses use and CUDA has since removed.
#pragma once

#include <cuda_runtime.h>

#if defined(__cplusplus) && CUDART_VERSION >= 13000

inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

inline cudaMemLocation gridglassLocation(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(memory, bytes, gridglassLocation(device), 0, stream);
}
inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(memory, bytes, advice, gridglassLocation(device));
}

struct GridglassDeviceProp : cudaDeviceProp {
    int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
    int cooperativeMultiDeviceLaunch;
};
inline cudaError_t cudaGetDeviceProperties(GridglassDeviceProp* properties, int device) {
    if (properties) {
        properties->cooperativeMultiDeviceLaunch = 0;
        cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
        cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
        cudaDeviceGetAttribute(&properties->deviceOverlap, cudaDevAttrGpuOverlap, device);
        cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
        cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
    }
    return cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
}
#define cudaDeviceProp GridglassDeviceProp

#ifdef __CUDACC__
#define GRIDGLASS_WITHOUT_MASK(name)                                                                                   \
    template <class... Values> __device__ auto name(Values... values) { return name##_sync(__activemask(), values...); }
GRIDGLASS_WITHOUT_MASK(__shfl)
GRIDGLASS_WITHOUT_MASK(__shfl_up)
GRIDGLASS_WITHOUT_MASK(__shfl_down)
GRIDGLASS_WITHOUT_MASK(__shfl_xor)
#define __ballot(predicate) __ballot_sync(__activemask(), predicate)
#endif

#endif
