// Streams and events.
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

constexpr int highestPriority = -5;

} // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    const auto create = [&](Runtime& it) {
        requireFlagsAmong(flags, cudaStreamNonBlocking);
        result(stream) = it.addStream(flags, std::clamp(priority, highestPriority, 0));
    };
    return call(create, "cudaStreamCreate");
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call([&](Runtime& it) {
        require(stream && stream != cudaStreamLegacy && it.streamsByHandle.contains(stream),
                cudaErrorInvalidResourceHandle);
        it.streams->removeStream(it.streamsByHandle.extract(stream).mapped().number);
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = highestPriority;
    return cudaSuccess;
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return call([&](Runtime& it) { result(priority) = it.streamOf(stream).priority; });
}
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return call([&](Runtime& it) { result(flags) = it.streamOf(stream).flags; });
}
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
    return call([&](Runtime&) { result(status) = cudaStreamCaptureStatusNone; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&](Runtime& it) { it.awaitStream(stream); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call([&](Runtime& it) { require(it.streams->isIdle(it.streamOf(stream).number), cudaErrorNotReady); });
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, cudaEventWaitExternal);
        if (const auto& marker = it.eventOf(event)) it.streams->waitFor(it.streamOf(stream).number, marker);
    });
}

// The host waits for the stream and then calls the function itself, which keeps its place in the stream's order.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    if (!function) return lastError() = cudaErrorInvalidValue;
    const cudaError_t code = call([&](Runtime& it) { it.awaitStream(stream); });
    if (code == cudaSuccess) runCallback([&] { function(data); });
    return code;
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
    if (!function || flags != 0) return lastError() = cudaErrorInvalidValue;
    const cudaError_t code = call([&](Runtime& it) { it.awaitStream(stream); });
    runCallback([&] { function(stream, code, data); });
    return code;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    const auto create = [&](Runtime& it) {
        requireFlagsAmong(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
        require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0);
        result(event) = it.newHandle<cudaEvent_t>();
        it.events[*event].flags = flags;
    };
    return call(create, "cudaEventCreate");
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call([&](Runtime& it) { require(it.events.erase(event) > 0, cudaErrorInvalidResourceHandle); });
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call([&](Runtime& it) { it.eventOf(event) = it.streams->mark(it.streamOf(stream).number); });
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    if (flags > cudaEventRecordExternal) return lastError() = cudaErrorInvalidValue;
    return cudaEventRecord(event, stream);
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call([&](Runtime& it) {
        require(!it.eventOf(event) || it.streams->hasPassed(it.eventOf(event)), cudaErrorNotReady);
    });
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&](Runtime& it) {
        if (const auto& marker = it.eventOf(event)) it.streams->await(marker);
    });
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return call([&](Runtime& it) {
        for (auto* event : {start, end})
            require(it.eventOf(event) && (it.events[event].flags & cudaEventDisableTiming) == 0,
                    cudaErrorInvalidResourceHandle);
        for (auto* event : {start, end}) require(it.streams->hasPassed(it.eventOf(event)), cudaErrorNotReady);
        result(milliseconds) = static_cast<float>(it.streams->nsBetween(it.eventOf(start), it.eventOf(end)) / 1e6);
    });
}
