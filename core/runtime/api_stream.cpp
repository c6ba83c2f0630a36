// Streams and events.
#include "core/runtime/attributes.h"
#include "core/runtime/call.h"
#include "core/runtime/log.h"

using namespace gg;
using namespace gg::runtime;

namespace {

constexpr int highestPriority = -5;

cudaLaunchAttributeValue& attributeOfStream(Runtime::Stream& stream, cudaLaunchAttributeID attribute) {
    constexpr std::array known{cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeSynchronizationPolicy,
                               cudaLaunchAttributePriority, cudaLaunchAttributeMemSyncDomainMap,
                               cudaLaunchAttributeMemSyncDomain};
    requireValue(std::ranges::count(known, attribute) > 0, "a stream has no attribute {}", static_cast<int>(attribute));
    const auto [place, isNew] = stream.attributes.try_emplace(attribute);
    if (attribute == cudaLaunchAttributePriority) place->second.priority = stream.priority;
    if (attribute == cudaLaunchAttributeSynchronizationPolicy && isNew) place->second.syncPolicy = cudaSyncPolicyAuto;
    return place->second;
}

void requireWindow(const Runtime& it, const cudaAccessPolicyWindow& window) {
    const int most = attributeOf(it.device(), cudaDevAttrMaxAccessPolicyWindowSize).value_or(0);
    requireValue(std::cmp_less_equal(window.num_bytes, most), "the window has {} bytes, and the {} allows {}",
                 window.num_bytes, it.device().name, most);
    requireValue(window.hitRatio >= 0 && window.hitRatio <= 1, "hitRatio is {}, and must lie between 0 and 1",
                 window.hitRatio);
}

/// For a call that asks how far the GPU has got.
const Runtime::Event& eventOutsideCapture(Runtime& it, cudaEvent_t handle) {
    const Runtime::Event& event = it.eventOf(handle);
    if (!event.inCapture) return event;
    throw Failure{event.inCapture->capture.expired() ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
                  translated("the event was last recorded in a capture, where it only orders the graph's nodes"),
                  translated("Record it outside the capture, before or after cudaGraphLaunch.")};
}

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
                cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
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
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return call([&](Runtime& it) { result(id) = it.streamOf(stream).number + 1; });
}
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return call([&](Runtime& it) {
        it.streamOf(stream);
        result(device) = 0;
    });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value) {
    return call([&](Runtime& it) {
        if (attribute == cudaLaunchAttributeAccessPolicyWindow) requireWindow(it, result(value).accessPolicyWindow);
        attributeOfStream(it.streamOf(stream), attribute) = result(value);
        if (attribute == cudaLaunchAttributePriority)
            it.streamOf(stream).priority = std::clamp(value->priority, highestPriority, 0);
    });
}
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue* value) {
    return call([&](Runtime& it) { result(value) = attributeOfStream(it.streamOf(stream), attribute); });
}
cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return call([&](Runtime& it) {
        it.streamOf(to).attributes = it.streamOf(from).attributes;
        it.streamOf(to).priority = it.streamOf(from).priority;
    });
}
cudaError_t cudaCtxResetPersistingL2Cache() {
    return call([](Runtime&) {});
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&](Runtime& it) { it.awaitStream(stream); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call([&](Runtime& it) {
        const int number = it.streamOf(stream).number;
        it.captures.refuseWaitFor(number);
        require(it.streams->isIdle(number), cudaErrorNotReady);
        it.checker.order.learnStream(number);
    });
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, cudaEventWaitExternal);
        it.waitFor(stream, event, flags == cudaEventWaitExternal);
    });
}

// The host waits for the stream and then calls the function itself, which keeps its place in the stream's order.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    bool isCaptured = false;
    const cudaError_t code = call([&](Runtime& it) {
        requireValue(function != nullptr, "the function is a null pointer");
        const int number = it.streamOf(stream).number;
        isCaptured = it.captures.holds(number);
        if (!isCaptured) return it.awaitStream(stream);
        it.captures.add(number, Node::HostStep{function, data}, it.site().place);
    });
    if (code == cudaSuccess && !isCaptured) runCallback([&] { function(data); });
    return code;
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags) {
    if (!function || flags != 0)
        return callWithoutDevice([] { requireValue(false, "it needs a function, and flags of 0"); });
    const cudaError_t code = call([&](Runtime& it) { it.awaitStream(stream); });
    if (code != cudaErrorStreamCaptureUnsupported) runCallback([&] { function(stream, code, data); });
    return code;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    const auto create = [&](Runtime& it) {
        requireFlagsAmong(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
        requireValue((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
                     "cudaEventInterprocess needs cudaEventDisableTiming");
        result(event) = it.newHandle<cudaEvent_t>();
        it.events[*event].flags = flags;
    };
    return call(create, "cudaEventCreate");
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call([&](Runtime& it) {
        it.eventOf(event);
        it.events.erase(event);
    });
}
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    const auto record = [&](Runtime& it) {
        requireFlagsAmong(flags, cudaEventRecordExternal);
        it.record(event, stream, flags == cudaEventRecordExternal);
    };
    return call(record, "cudaEventRecord");
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call([&](Runtime& it) { it.record(event, stream); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call([&](Runtime& it) {
        const auto& asked = eventOutsideCapture(it, event);
        require(!asked.marker || it.streams->hasPassed(asked.marker), cudaErrorNotReady);
        it.checker.order.learn(asked.clock);
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&](Runtime& it) {
        const auto& awaited = eventOutsideCapture(it, event);
        if (awaited.marker) it.streams->await(awaited.marker);
        it.checker.order.learn(awaited.clock);
    });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return call([&](Runtime& it) {
        const auto nameOf = [&](cudaEvent_t event) {
            return quotedName(it.site().nameOf(event == start ? 1 : 2, translated("an event")));
        };
        for (auto* event : {start, end}) {
            if (!eventOutsideCapture(it, event).marker)
                throw Failure{cudaErrorInvalidResourceHandle, i18n("{} was never recorded", nameOf(event)),
                              translated("Call cudaEventRecord on both events first.")};
            if ((it.eventOf(event).flags & cudaEventDisableTiming) != 0)
                throw Failure{cudaErrorInvalidResourceHandle, i18n("{} does not keep the time", nameOf(event)),
                              translated("Create it without cudaEventDisableTiming.")};
        }
        for (auto* event : {end, start}) {
            if (!it.streams->hasPassed(it.eventOf(event).marker))
                throw Failure{cudaErrorNotReady,
                              i18n("the GPU has not reached {} yet, so there is no time to give", nameOf(event)),
                              i18n("Call cudaEventSynchronize on {} first.", nameOf(event))};
        }
        const Runtime::Event& last = it.eventOf(end);
        if (!it.checker.order.hasEnded(last.clock))
            it.checker.findings.add(
                earlyTimeFinding(it.site(), it.checker.sites.returningTo(last.returnAddress), it.checker.sites));
        if (it.device().isPreset() && start != end && it.eventOf(start).operationsBefore == last.operationsBefore)
            remark(translated(
                "On the simulator, events give modelled times, in which the host's own work takes no time."));
        for (auto* event : {end, start}) it.checker.order.learn(it.eventOf(event).clock);
        result(milliseconds) =
            static_cast<float>(it.streams->nsBetween(it.eventOf(start).marker, it.eventOf(end).marker) / 1e6);
    });
}
