// The device, its one context, and streams and events.
#include "core/runtime/driver_api/forward.h"

using namespace gg;
using namespace gg::runtime;

namespace {

/// All contexts are the same one, so they share their memory.
CUcontext theContext() {
    static char place = 0;
    return reinterpret_cast<CUcontext>(&place);
}

/// Whether a context is current is kept only for the program to ask about.
thread_local std::vector<CUcontext> currentContexts{theContext()};

} // namespace

CUresult cuGetErrorName(CUresult code, const char** name) {
    thread_local std::map<CUresult, std::string> names;
    return asDriver([&] {
        return callWithoutDevice([&] {
            result(name) = names.try_emplace(code, errorNameOf(static_cast<cudaError_t>(code), "cuGetErrorName"))
                               .first->second.c_str();
        });
    });
}
CUresult cuGetErrorString(CUresult code, const char** text) {
    return asDriver(
        [&] { return callWithoutDevice([&] { result(text) = cudaGetErrorString(static_cast<cudaError_t>(code)); }); });
}

CUresult cuInit(unsigned flags) {
    return asDriver([&] { return callWithoutDevice([&] { requireFlagsAmong(flags, 0); }); });
}
CUresult cuDriverGetVersion(int* version) {
    return asDriver([&] { return cudaDriverGetVersion(version); });
}
CUresult cuDeviceGetCount(int* count) {
    return asDriver([&] { return cudaGetDeviceCount(count); });
}
CUresult cuDeviceGet(CUdevice* device, int number) {
    return callDriver([&](Runtime&) {
        requireDevice(number);
        result(device) = 0;
    });
}
CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
    return callDriver([&](Runtime& it) {
        requireDevice(device);
        requireValue(name && room > 0, "it has no room for the name");
        name[it.device().name.copy(name, room - 1)] = '\0';
    });
}
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    return callDriver([&](Runtime& it) {
        requireDevice(device);
        result(bytes) = it.device().memoryBytes;
    });
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
    return asDriver([&] { return cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device); });
}
CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
    return callDriver([&](Runtime& it) {
        requireDevice(device);
        result(major) = it.device().major;
        result(minor) = it.device().minor;
    });
}
CUresult cuDeviceGetPCIBusId(char* text, int room, CUdevice device) {
    return asDriver([&] { return cudaDeviceGetPCIBusId(text, room, device); });
}
CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
    return asDriver([&] { return cudaDeviceCanAccessPeer(can, device, peer); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    return callDriver([&](Runtime&) {
        requireDevice(device);
        result(context) = theContext();
    });
}
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return callDriver([&](Runtime&) { requireDevice(device); });
}
CUresult cuDevicePrimaryCtxReset(CUdevice) {
    return asDriver([&] { return cudaDeviceReset(); });
}
CUresult cuDevicePrimaryCtxSetFlags(CUdevice, unsigned flags) {
    return asDriver([&] { return cudaSetDeviceFlags(flags); });
}
CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams*, unsigned, CUdevice device) {
    return callDriver([&](Runtime&) {
        requireDevice(device);
        currentContexts.push_back(result(context) = theContext());
    });
}
// What the program has allocated may belong to another of its contexts, so it stays. It is no leak, though.
CUresult cuCtxDestroy(CUcontext) {
    return callDriver([&](Runtime& it) {
        it.awaitAll();
        it.excuseLeaks();
    });
}
CUresult cuCtxPushCurrent(CUcontext context) {
    return callDriver([&](Runtime&) { currentContexts.push_back(context); });
}
CUresult cuCtxPopCurrent(CUcontext* context) {
    return callDriver([&](Runtime&) {
        if (context) *context = currentContexts.back();
        if (currentContexts.size() > 1) currentContexts.pop_back();
    });
}
CUresult cuCtxSetCurrent(CUcontext context) {
    return callDriver([&](Runtime&) { currentContexts.back() = context; });
}
CUresult cuCtxGetCurrent(CUcontext* context) {
    return callDriver([&](Runtime&) { result(context) = currentContexts.back(); });
}
CUresult cuCtxGetDevice(CUdevice* device) {
    return asDriver([&] { return cudaGetDevice(device); });
}
CUresult cuCtxSynchronize() {
    return asDriver([&] { return cudaDeviceSynchronize(); });
}
CUresult cuCtxEnablePeerAccess(CUcontext, unsigned flags) {
    return asDriver([&] { return cudaDeviceEnablePeerAccess(0, flags); });
}
CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
    return asDriver([&] { return cudaDeviceGetLimit(value, static_cast<cudaLimit>(limit)); });
}
CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return asDriver([&] { return cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value); });
}
CUresult cuCtxSetCacheConfig(CUfunc_cache preference) {
    return asDriver([&] { return cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(preference)); });
}
CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
    return asDriver([&] { return cudaDeviceGetStreamPriorityRange(least, greatest); });
}
extern "C" CUresult cuProfilerStart() { return CUDA_SUCCESS; }
extern "C" CUresult cuProfilerStop() { return CUDA_SUCCESS; }

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    return asDriver([&] { return cudaStreamCreateWithFlags(stream, flags); });
}
CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
    return asDriver([&] { return cudaStreamCreateWithPriority(stream, flags, priority); });
}
CUresult cuStreamDestroy(CUstream stream) {
    return asDriver([&] { return cudaStreamDestroy(stream); });
}
CUresult cuStreamSynchronize(CUstream stream) {
    return asDriver([&] { return cudaStreamSynchronize(stream); });
}
CUresult cuStreamQuery(CUstream stream) {
    return asDriver([&] { return cudaStreamQuery(stream); });
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return asDriver([&] { return cudaStreamWaitEvent(stream, event, flags); });
}
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
    return asDriver([&] { return cudaLaunchHostFunc(stream, function, data); });
}
CUresult cuEventCreate(CUevent* event, unsigned flags) {
    return asDriver([&] { return cudaEventCreateWithFlags(event, flags); });
}
CUresult cuEventDestroy(CUevent event) {
    return asDriver([&] { return cudaEventDestroy(event); });
}
CUresult cuEventRecord(CUevent event, CUstream stream) {
    return asDriver([&] { return cudaEventRecord(event, stream); });
}
CUresult cuEventQuery(CUevent event) {
    return asDriver([&] { return cudaEventQuery(event); });
}
CUresult cuEventSynchronize(CUevent event) {
    return asDriver([&] { return cudaEventSynchronize(event); });
}
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    return asDriver([&] { return cudaEventElapsedTime(milliseconds, start, end); });
}
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    return asDriver([&] { return cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode)); });
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
    return asDriver([&] { return cudaStreamEndCapture(stream, graph); });
}
CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
    return asDriver([&] { return cudaGraphInstantiate(executable, graph, flags); });
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    return asDriver([&] { return cudaGraphLaunch(executable, stream); });
}
CUresult cuGraphExecDestroy(CUgraphExec executable) {
    return asDriver([&] { return cudaGraphExecDestroy(executable); });
}
CUresult cuGraphDestroy(CUgraph graph) {
    return asDriver([&] { return cudaGraphDestroy(graph); });
}
