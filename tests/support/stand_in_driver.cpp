// A libcuda.so.1 for testing the GPUs and drivers that other people have. Its memory is the host's, and its work is
// done at once. It runs no kernel: for those of kernels/recorder.cu, it makes up the results.
//
// The environment describes the computer:
//   STAND_IN_GPUS        each GPU's compute capability, as in "61 86"; one that is 0 does not answer
//   STAND_IN_VERSION     the CUDA version that the driver supports, as in 12040
//   STAND_IN_INIT        what cuInit returns
//   STAND_IN_MEMORY      each GPU's memory, in MiB
//   STAND_IN_ATTRIBUTES  attributes by number, each followed by its value
//   STAND_IN_INCOMPLETE  if it is 1, one function is missing
//   STAND_IN_FAULT       the error that the user's kernels end with
#include "core/probes/stamps.h"

#include <cuda.h>

#include <bit>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

namespace {

std::vector<int> numbersIn(const char* variable, const char* usual) {
    const char* given = std::getenv(variable);
    std::istringstream words(given ? given : usual);
    return {std::istream_iterator<int>(words), std::istream_iterator<int>()};
}

std::vector<int> capabilities() { return numbersIn("STAND_IN_GPUS", "86"); }
std::size_t totalBytes() { return std::size_t{1 << 20} * numbersIn("STAND_IN_MEMORY", "4096").at(0); }

int attributeOf(CUdevice_attribute attribute, CUdevice device = 0) {
    const auto given = numbersIn("STAND_IN_ATTRIBUTES", "");
    for (std::size_t k = 0; k + 1 < given.size(); k += 2)
        if (given[k] == attribute) return given[k + 1];
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return capabilities().at(device) / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return capabilities().at(device) % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return 16;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return 1536;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR:
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: return 64 << 10;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 2 << 20;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return 1'500'000;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return 128;
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED: return 1;
    default: return 0;
    }
}

std::map<CUdeviceptr, std::size_t> allocations;
std::size_t usedBytes = 0;
std::set<std::string> kernelNames; // A kernel's handle is the address of its name.
CUresult fault = CUDA_SUCCESS;

template <class T> CUresult give(T* place, auto value) {
    *place = static_cast<T>(value);
    return CUDA_SUCCESS;
}

CUresult needs(CUdevice_attribute feature, CUresult otherwise = CUDA_ERROR_NOT_SUPPORTED) {
    return attributeOf(feature) != 0 ? CUDA_SUCCESS : otherwise;
}

std::uint64_t nowNs() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void runKernel(const std::string& name, void** arguments) {
    const auto pointerAt = [&](int position) { return *static_cast<std::uint64_t**>(arguments[position]); };
    const std::uint64_t stamp = nowNs() & 0xffff'ffff'ffff;
    if (name == "measureTimer") {
        const std::uint64_t stepCyclesAndNs[] = {32, 150'000, 100'000};
        std::memcpy(pointerAt(0), stepCyclesAndNs, sizeof stepCyclesAndNs);
    } else if (name == "readTimer") {
        *pointerAt(0) = stamp;
    } else if (name == "reduceSlots") {
        auto* blocks = reinterpret_cast<gg::StampPair*>(pointerAt(4));
        for (std::uint64_t block = 0; block < *static_cast<unsigned*>(arguments[1]); ++block)
            blocks[block] = {stamp + 64 * block, stamp + 64 * block + 32};
    } else if (name != "holdStream") {
        fault = static_cast<CUresult>(numbersIn("STAND_IN_FAULT", "0").at(0));
    }
}

} // namespace

struct CUevent_st { // NOLINT(readability-identifier-naming): cuda.h names it
    std::uint64_t recordedNs = 0;
};

CUresult cuInit(unsigned) { return static_cast<CUresult>(numbersIn("STAND_IN_INIT", "0").at(0)); }
CUresult cuGetErrorString(CUresult, const char** text) { return give(text, "the stand-in's error"); }
CUresult cuDriverGetVersion(int* version) { return give(version, numbersIn("STAND_IN_VERSION", "13000").at(0)); }

CUresult cuDeviceGetCount(int* count) { return give(count, capabilities().size()); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    return capabilities().at(ordinal) == 0 ? CUDA_ERROR_UNKNOWN : give(device, ordinal);
}
CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
    std::snprintf(name, size, "Stand-in %d", capabilities().at(device));
    return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    return give(value, attributeOf(attribute, device));
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return give(bytes, totalBytes()); }

CUresult cuMemGetInfo(size_t* free, size_t* total) {
    *free = totalBytes() - usedBytes;
    return give(total, totalBytes());
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    if (bytes > totalBytes() - usedBytes) return CUDA_ERROR_OUT_OF_MEMORY;
    *address = std::bit_cast<CUdeviceptr>(std::calloc(bytes, 1));
    allocations[*address] = bytes;
    usedBytes += bytes;
    return CUDA_SUCCESS;
}
CUresult cuMemFree(CUdeviceptr address) {
    usedBytes -= allocations.extract(address).mapped();
    return cuMemFreeHost(std::bit_cast<void*>(address));
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned) {
    return attributeOf(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) != 0 ? cuMemAlloc(address, bytes) : CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned) { return give(pointer, std::calloc(bytes, 1)); }
CUresult cuMemFreeHost(void* pointer) {
    std::free(pointer);
    return CUDA_SUCCESS;
}
CUresult cuMemHostRegister(void*, size_t, unsigned) { return needs(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED); }
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned) {
    return give(address, std::bit_cast<CUdeviceptr>(pointer));
}
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUmemLocation, unsigned, CUstream) {
    return needs(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, CUDA_ERROR_INVALID_DEVICE);
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
    std::memmove(std::bit_cast<void*>(to), std::bit_cast<void*>(from), bytes);
    return fault;
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream) {
    std::memset(std::bit_cast<void*>(to), value, bytes);
    return fault;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
    return give(function, reinterpret_cast<CUfunction>(const_cast<std::string*>(&*kernelNames.insert(name).first)));
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute, CUfunction) { return give(value, 0); }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int, size_t) { return give(blocks, 1); }
CUresult cuLaunchKernel(CUfunction function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        CUstream, void** arguments, void**) {
    runKernel(*reinterpret_cast<const std::string*>(function), arguments);
    return CUDA_SUCCESS;
}
CUresult cuLaunchKernelEx(const CUlaunchConfig*, CUfunction function, void** arguments, void**) {
    runKernel(*reinterpret_cast<const std::string*>(function), arguments);
    return CUDA_SUCCESS;
}
CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction, const CUlaunchConfig*) { return give(clusters, 1); }
CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction, const CUlaunchConfig*) { return give(blocks, 8); }
CUresult cuLaunchCooperativeKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                   CUstream, void**) {
    return needs(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH);
}

CUresult cuEventCreate(CUevent* event, unsigned) { return give(event, new CUevent_st); }
CUresult cuEventDestroy(CUevent event) {
    delete event;
    return CUDA_SUCCESS;
}
CUresult cuEventRecord(CUevent event, CUstream) { return give(&event->recordedNs, nowNs()); }
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    return give(milliseconds, static_cast<double>(end->recordedNs - start->recordedNs) / 1e6);
}

// The calls that have nothing to do, and those that no test needs.
// clang-format off
#define RETURNS(result, name, ...) CUresult name(__VA_ARGS__) { return result; }
// clang-format on
RETURNS(fault, cuDevicePrimaryCtxRetain, CUcontext*, CUdevice)
RETURNS(fault, cuCtxSetCurrent, CUcontext)
RETURNS(fault, cuTensorMapReplaceAddress, CUtensorMap*, void*)
RETURNS(fault, cuTensorMapEncodeTiled, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
        const cuuint64_t*, const cuuint32_t*, const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle,
        CUtensorMapL2promotion, CUtensorMapFloatOOBfill)
RETURNS(fault, cuTensorMapEncodeIm2col, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
        const cuuint64_t*, const int*, const int*, cuuint32_t, cuuint32_t, const cuuint32_t*, CUtensorMapInterleave,
        CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill)
RETURNS(fault, cuCtxGetDevice, CUdevice*)
RETURNS(fault, cuCtxSetLimit, CUlimit, size_t)
RETURNS(fault, cuCtxSynchronize)
RETURNS(fault, cuMemHostUnregister, void*)
RETURNS(fault, cuModuleLoadData, CUmodule*, const void*)
RETURNS(fault, cuModuleUnload, CUmodule)
RETURNS(fault, cuFuncSetAttribute, CUfunction, CUfunction_attribute, int)
RETURNS(fault, cuStreamCreateWithPriority, CUstream*, unsigned, int)
RETURNS(fault, cuStreamDestroy, CUstream)
RETURNS(fault, cuStreamQuery, CUstream)
RETURNS(fault, cuStreamSynchronize, CUstream)
RETURNS(fault, cuStreamWaitEvent, CUstream, CUevent, unsigned)
RETURNS(fault, cuEventQuery, CUevent)
RETURNS(fault, cuEventSynchronize, CUevent)
RETURNS(CUDA_ERROR_NOT_FOUND, cuModuleGetGlobal, CUdeviceptr*, size_t*, CUmodule, const char*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy2DAsync, const CUDA_MEMCPY2D*, CUstream)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemcpy3DAsync, const CUDA_MEMCPY3D*, CUstream)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMipmappedArrayCreate, CUmipmappedArray*, const CUDA_ARRAY3D_DESCRIPTOR*, unsigned)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMipmappedArrayGetLevel, CUarray*, CUmipmappedArray, unsigned)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMipmappedArrayDestroy, CUmipmappedArray)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuSurfObjectCreate, CUsurfObject*, const CUDA_RESOURCE_DESC*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuSurfObjectDestroy, CUsurfObject)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemsetD2D8Async, CUdeviceptr, size_t, unsigned char, size_t, size_t, CUstream)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuArray3DCreate, CUarray*, const CUDA_ARRAY3D_DESCRIPTOR*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuTexObjectCreate, CUtexObject*, const CUDA_RESOURCE_DESC*, const CUDA_TEXTURE_DESC*,
        const CUDA_RESOURCE_VIEW_DESC*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuTexObjectDestroy, CUtexObject)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemsetD2D16Async, CUdeviceptr, size_t, unsigned short, size_t, size_t, CUstream)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemsetD2D32Async, CUdeviceptr, size_t, unsigned, size_t, size_t, CUstream)
RETURNS(fault, cuMemAdvise, CUdeviceptr, size_t, CUmem_advise, CUmemLocation)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemAllocAsync, CUdeviceptr*, size_t, CUstream)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemFreeAsync, CUdeviceptr, CUstream)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuDeviceGetDefaultMemPool, CUmemoryPool*, CUdevice)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuMemPoolSetAttribute, CUmemoryPool, CUmemPool_attribute, void*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuStreamBeginCapture, CUstream, CUstreamCaptureMode)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuStreamEndCapture, CUstream, CUgraph*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuStreamGetCaptureInfo, CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*,
        const CUgraphNode**, const CUgraphEdgeData**, size_t*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuStreamUpdateCaptureDependencies, CUstream, CUgraphNode*, const CUgraphEdgeData*,
        size_t, unsigned)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphAddChildGraphNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t, CUgraph)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphDestroy, CUgraph)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphInstantiate, CUgraphExec*, CUgraph, unsigned long long)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphExecUpdate, CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo*)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphExecDestroy, CUgraphExec)
RETURNS(CUDA_ERROR_NOT_SUPPORTED, cuGraphLaunch, CUgraphExec, CUstream)

// dlsym asks this function for the address of cuArrayDestroy, so the environment decides whether there is one.
extern "C" decltype(&cuArrayDestroy) findArrayDestroy() {
    if (numbersIn("STAND_IN_INCOMPLETE", "0").at(0) == 1) return nullptr;
    return [](CUarray) { return CUDA_ERROR_NOT_SUPPORTED; };
}
[[gnu::ifunc("findArrayDestroy")]] CUresult cuArrayDestroy(CUarray);
