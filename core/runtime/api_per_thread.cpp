// Code that is compiled for per-thread default streams calls these functions under other names. Each is the usual
// function, except that stream 0 means the calling thread's own stream.
#include "core/runtime/runtime.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace {

template <auto Usual, class... Arguments> cudaError_t withOwnStream(Arguments... arguments) {
    auto* const before = std::exchange(gg::runtime::defaultStream(), cudaStreamPerThread);
    const cudaError_t code = Usual(arguments...);
    gg::runtime::defaultStream() = before;
    return code;
}

} // namespace

// The loader calls find_NAME once, and binds the new name to its result. That spares writing the parameters again.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): these are declarations of CUDA's names
#define GG_PER_THREAD(name, suffix)                                                                                    \
    extern "C" decltype(&name) find_##name() { return withOwnStream<name>; }                                           \
    extern "C" decltype(name) name##suffix __attribute__((ifunc("find_" #name)));

GG_PER_THREAD(cudaGetDriverEntryPoint, _ptsz)
GG_PER_THREAD(cudaGetDriverEntryPointByVersion, _ptsz)

GG_PER_THREAD(cudaMemcpy, _ptds)
GG_PER_THREAD(cudaMemcpy2D, _ptds)
GG_PER_THREAD(cudaMemcpy3D, _ptds)
GG_PER_THREAD(cudaMemcpyToSymbol, _ptds)
GG_PER_THREAD(cudaMemcpyFromSymbol, _ptds)
GG_PER_THREAD(cudaMemcpyToArray, _ptds)
GG_PER_THREAD(cudaMemcpyFromArray, _ptds)
GG_PER_THREAD(cudaMemcpy2DToArray, _ptds)
GG_PER_THREAD(cudaMemcpy2DFromArray, _ptds)
GG_PER_THREAD(cudaMemcpyArrayToArray, _ptds)
GG_PER_THREAD(cudaMemcpy2DArrayToArray, _ptds)
GG_PER_THREAD(cudaMemcpy3DPeer, _ptds)
GG_PER_THREAD(cudaMemset, _ptds)
GG_PER_THREAD(cudaMemset2D, _ptds)
GG_PER_THREAD(cudaMemset3D, _ptds)

GG_PER_THREAD(cudaMemcpyAsync, _ptsz)
GG_PER_THREAD(cudaMemcpy2DAsync, _ptsz)
GG_PER_THREAD(cudaMemcpy3DAsync, _ptsz)
GG_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz)
GG_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz)
GG_PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz)
GG_PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz)
GG_PER_THREAD(cudaMemcpyToArrayAsync, _ptsz)
GG_PER_THREAD(cudaMemcpyFromArrayAsync, _ptsz)
GG_PER_THREAD(cudaMemcpy3DPeerAsync, _ptsz)
GG_PER_THREAD(cudaMemcpyBatchAsync, _ptsz)
GG_PER_THREAD(cudaMemcpy3DBatchAsync, _ptsz)
GG_PER_THREAD(cudaMemsetAsync, _ptsz)
GG_PER_THREAD(cudaMemset2DAsync, _ptsz)
GG_PER_THREAD(cudaMemset3DAsync, _ptsz)
GG_PER_THREAD(cudaMallocAsync, _ptsz)
GG_PER_THREAD(cudaFreeAsync, _ptsz)
GG_PER_THREAD(cudaMemPrefetchAsync, _ptsz)
GG_PER_THREAD(cudaStreamAttachMemAsync, _ptsz)
GG_PER_THREAD(cudaStreamQuery, _ptsz)
GG_PER_THREAD(cudaStreamSynchronize, _ptsz)
GG_PER_THREAD(cudaStreamGetFlags, _ptsz)
GG_PER_THREAD(cudaStreamGetPriority, _ptsz)
GG_PER_THREAD(cudaStreamIsCapturing, _ptsz)
GG_PER_THREAD(cudaStreamWaitEvent, _ptsz)
GG_PER_THREAD(cudaStreamAddCallback, _ptsz)
GG_PER_THREAD(cudaEventRecord, _ptsz)
GG_PER_THREAD(cudaEventRecordWithFlags, _ptsz)
GG_PER_THREAD(cudaLaunchHostFunc, _ptsz)
GG_PER_THREAD(cudaLaunchKernel, _ptsz)
GG_PER_THREAD(cudaLaunchKernelExC, _ptsz)
GG_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz)
GG_PER_THREAD(cudaGraphInstantiateWithParams, _ptsz)
GG_PER_THREAD(cudaGraphUpload, _ptsz)
GG_PER_THREAD(cudaGraphLaunch, _ptsz)
GG_PER_THREAD(cudaStreamBeginCapture, _ptsz)
GG_PER_THREAD(cudaStreamBeginCaptureToGraph, _ptsz)
GG_PER_THREAD(cudaStreamEndCapture, _ptsz)
GG_PER_THREAD(cudaStreamGetCaptureInfo, _ptsz)
GG_PER_THREAD(cudaStreamUpdateCaptureDependencies, _ptsz)
GG_PER_THREAD(cudaStreamGetDevice, _ptsz)
GG_PER_THREAD(cudaStreamGetId, _ptsz)
GG_PER_THREAD(cudaMemPrefetchBatchAsync, _ptsz)
GG_PER_THREAD(cudaMemDiscardBatchAsync, _ptsz)
GG_PER_THREAD(cudaMemDiscardAndPrefetchBatchAsync, _ptsz)
GG_PER_THREAD(cudaStreamCopyAttributes, _ptsz)
GG_PER_THREAD(cudaStreamGetAttribute, _ptsz)
GG_PER_THREAD(cudaStreamSetAttribute, _ptsz)
GG_PER_THREAD(cudaMallocFromPoolAsync, _ptsz)
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

#pragma GCC diagnostic pop
