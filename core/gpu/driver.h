#pragma once

#include "core/base/error.h"

#include <cuda.h>

#include <string_view>

// cuda.h renames many calls to their current versions, as in cuMemAlloc_v2. Going through a second macro applies that
// to the members and to the symbols that are looked up alike.
// clang-format off
#define GG_DRIVER_CALLS(CALL) \
    CALL(cuInit) CALL(cuGetErrorString) CALL(cuDriverGetVersion) CALL(cuDeviceGetCount) CALL(cuDeviceGet) \
    CALL(cuTensorMapEncodeTiled) CALL(cuTensorMapEncodeIm2col) CALL(cuTensorMapReplaceAddress) \
    CALL(cuDeviceGetName) CALL(cuDeviceGetAttribute) CALL(cuDeviceTotalMem) CALL(cuDevicePrimaryCtxRetain) \
    CALL(cuCtxSetCurrent) CALL(cuStreamSynchronize) CALL(cuMemAlloc) CALL(cuMemFree) CALL(cuMemHostAlloc) \
    CALL(cuMemFreeHost) CALL(cuMemcpyAsync) CALL(cuMemsetD8Async) CALL(cuModuleLoadData) CALL(cuModuleUnload) \
    CALL(cuModuleGetFunction) CALL(cuModuleGetGlobal) CALL(cuFuncGetAttribute) CALL(cuFuncSetAttribute) \
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor) CALL(cuLaunchKernel) CALL(cuLaunchCooperativeKernel) \
    CALL(cuEventCreate) CALL(cuEventDestroy) CALL(cuEventRecord) CALL(cuEventQuery) CALL(cuEventElapsedTime) \
    CALL(cuArray3DCreate) CALL(cuArrayDestroy) CALL(cuMemcpy3DAsync) CALL(cuTexObjectCreate) CALL(cuTexObjectDestroy) \
    CALL(cuMipmappedArrayCreate) CALL(cuMipmappedArrayGetLevel) CALL(cuMipmappedArrayDestroy) \
    CALL(cuSurfObjectCreate) CALL(cuSurfObjectDestroy) \
    CALL(cuCtxGetDevice) CALL(cuCtxSetLimit) CALL(cuCtxSynchronize) CALL(cuMemGetInfo) CALL(cuMemAllocManaged) \
    CALL(cuMemHostRegister) CALL(cuMemHostUnregister) CALL(cuMemHostGetDevicePointer) CALL(cuMemPrefetchAsync) \
    CALL(cuMemcpy2DAsync) CALL(cuMemsetD2D8Async) CALL(cuStreamCreateWithPriority) CALL(cuStreamQuery) \
    CALL(cuStreamWaitEvent) CALL(cuStreamDestroy) CALL(cuEventSynchronize) CALL(cuLaunchKernelEx) \
    CALL(cuOccupancyMaxActiveClusters) CALL(cuOccupancyMaxPotentialClusterSize) CALL(cuMemsetD2D16Async) \
    CALL(cuMemsetD2D32Async) CALL(cuMemAdvise) CALL(cuMemAllocAsync) CALL(cuMemFreeAsync) \
    CALL(cuDeviceGetDefaultMemPool) CALL(cuMemPoolSetAttribute) CALL(cuStreamBeginCapture) CALL(cuStreamEndCapture) \
    CALL(cuStreamGetCaptureInfo) CALL(cuStreamUpdateCaptureDependencies) CALL(cuGraphAddChildGraphNode) \
    CALL(cuGraphDestroy) CALL(cuGraphInstantiate) CALL(cuGraphExecUpdate) CALL(cuGraphExecDestroy) CALL(cuGraphLaunch)
// clang-format on

namespace gg {

/// NVIDIA's driver, loaded at run time so that Gridglass starts without one.
struct Driver {
#define GG_DECLARE_CALL(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses): a declaration
    GG_DRIVER_CALLS(GG_DECLARE_CALL)
#undef GG_DECLARE_CALL
};

/// The computer has no driver or no GPU, so there is nothing that its user could mend.
class NoGpu : public Refusal {
public:
    using Refusal::Refusal;
};

/// The driver refused a call, and the GPU can still be used.
class DriverError : public Refusal {
public:
    DriverError(CUresult code, const Refusal& refusal) : Refusal(refusal), result(code) {}

    CUresult result;
};

/// Throws NoGpu, or a Refusal that says what is wrong with the driver.
const Driver& driver();

/// Throws KernelFault for an error that a kernel caused, and DriverError for any other.
void checkCuda(CUresult result, std::string_view call);

} // namespace gg

#define GG_CUDA(name, ...) ::gg::checkCuda(::gg::driver().name(__VA_ARGS__), #name)
