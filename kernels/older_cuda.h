// Comes before every file that nvcc compiles. It gives back what textbooks and courses use and CUDA has since removed.
#pragma once

#include <cuda_runtime.h>

#if defined(__cplusplus) && CUDART_VERSION >= 13000

inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

inline cudaMemLocation gridglassLocation(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
// These are templates, so that a call which fits today's form too, such as one with a location in braces, gets that.
template <class Device, class = decltype(gridglassLocation(Device()))>
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, Device device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(memory, bytes, gridglassLocation(device), 0, stream);
}
template <class Device, class = decltype(gridglassLocation(Device()))>
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, Device device) {
    return cudaMemAdvise(memory, bytes, advice, gridglassLocation(device));
}
template <class = void>
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** nodes, size_t* count) {
    return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, 0, count);
}
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
template <class = void>
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes, size_t count,
                                                unsigned flags = 0) {
    return cudaStreamUpdateCaptureDependencies(stream, nodes, 0, count, flags);
}
inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, cudaGraphNodeParams* parameters) {
    return cudaGraphAddNode(node, graph, after, 0, count, parameters);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            size_t count) {
    return cudaGraphAddDependencies(graph, from, to, 0, count);
}
inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to, size_t count) {
    return cudaGraphRemoveDependencies(graph, from, to, 0, count);
}
inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
    return cudaGraphGetEdges(graph, from, to, 0, count);
}
inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
    return cudaGraphNodeGetDependencies(node, nodes, 0, count);
}
inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
    return cudaGraphNodeGetDependentNodes(node, nodes, 0, count);
}

// This form of the driver's call has three arguments. A program may also include cuda.h after this file.
struct CUctx_st;
struct CUctxCreateParams_st;
template <class Device> auto cuCtxCreate_v4(CUctx_st** context, unsigned flags, Device device) {
    return cuCtxCreate_v4(context, static_cast<CUctxCreateParams_st*>(nullptr), flags, device);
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

// Programs list these where they turn a cufftResult into text.
#define CUFFT_INCOMPLETE_PARAMETER_LIST static_cast<cufftResult>(10)
#define CUFFT_PARSE_ERROR static_cast<cufftResult>(12)
#define CUFFT_LICENSE_ERROR static_cast<cufftResult>(15)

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
