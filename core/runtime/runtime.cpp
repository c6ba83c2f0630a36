#include "core/runtime/runtime.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/gpu/driver.h"
#include "core/gpu/gpu_streams.h"
#include "core/ptx/names.h"
#include "core/runtime/attributes.h"
#include "core/runtime/log.h"
#include "core/sim/sim_streams.h"

namespace gg::runtime {
namespace {

cudaError_t codeOf(FindingKind fault) {
    switch (fault) {
    case FindingKind::OutOfBounds: return cudaErrorIllegalAddress;
    case FindingKind::Misaligned: return cudaErrorMisalignedAddress;
    case FindingKind::Assert: return cudaErrorAssert;
    default: return cudaErrorLaunchFailure;
    }
}

} // namespace

cudaStream_t& defaultStream() {
    thread_local cudaStream_t stream = cudaStreamLegacy;
    return stream;
}

Runtime::Runtime()
    : setup_(readSetup()),
      streams(device().isPreset() ? openSimulatedStreams(device(), setup_.timeoutSeconds)
                                  : openGpuStreams(device(), setup_.recorder, setup_.timeoutSeconds)),
      streamsByHandle{{cudaStreamLegacy, {}}}, limits(usualLimitsOf(device())) {
    // Loading takes time, so it is done now, when it delays none of the program's work.
    for (Module& module : registry().modules) load(module);
}

bool Runtime::has(cudaDeviceAttr feature) const { return attributeOf(device(), feature).value_or(0) != 0; }

cudaError_t Runtime::run(const char* name, const std::function<void(Runtime&)>& body, AfterFault afterFault) {
    using namespace std::chrono_literals;
    if (hasEnded_) return cudaErrorCudartUnloading;
    HostCall made{name, streams->nowNs()};
    cudaError_t code = cudaSuccess;
    try {
        require(fault_ == cudaSuccess || afterFault == AfterFault::Works, fault_);
        if (fault_ == cudaSuccess) streams->noteCall();
        body(*this);
    } catch (const Failure& failure) {
        code = failure.code;
    } catch (const DriverError& error) {
        code = static_cast<cudaError_t>(error.result); // The driver and the runtime API number their errors alike.
    } catch (const KernelFault& fault) {
        noteFault(fault);
        code = fault_;
    }
    made.endNs = streams->nowNs();
    if (code != cudaSuccess && code != cudaErrorNotReady) made.error = cudaGetErrorName(code);
    if (made.name != "exit") noteCall(std::move(made));

    // On a GPU, collecting the records takes time. A short program therefore collects them only at its end.
    try {
        if (fault_ == cudaSuccess && !hasEnded_ &&
            (device().isPreset() || std::chrono::steady_clock::now() - collectedAt_ > 1s) && streams->canCollect())
            collect();
    } catch (const KernelFault&) { // NOLINT(bugprone-empty-catch): the program's next call meets it again
    }
    return code;
}

/// A call that is repeated, as in polling, is one entry.
void Runtime::noteCall(HostCall call) {
    constexpr std::int64_t mostCalls = 200'000;
    const bool isQuery = call.name.ends_with("Query") || call.name.find("Get") != std::string::npos;
    if (lastCall_ && lastCall_->name == call.name && lastCall_->error == call.error) {
        lastCall_->endNs = call.endNs;
        return;
    }
    if (const auto earlier = std::exchange(lastCall_, {}); earlier && ++calls_ <= mostCalls) writeToLog(*earlier);
    if (isQuery && call.error.empty())
        lastCall_ = std::move(call);
    else if (++calls_ <= mostCalls)
        writeToLog(call);
}

void Runtime::noteFault(const KernelFault& fault) {
    writeToLog(fault.finding());
    fault_ = codeOf(fault.kind);
    if (fault.kind != FindingKind::Timeout && fault.kind != FindingKind::Deadlock) return;
    std::fflush(nullptr);
    std::_Exit(3); // On a GPU the program would wait for ever.
}

void Runtime::collect() {
    const std::int64_t start = streams->nowNs();
    auto timings = streams->collect();
    for (auto& timing : timings) writeToLog(std::move(timing));
    for (auto& snapshot : snapshots_.collect()) writeToLog(std::move(snapshot));
    if (!device().isPreset() && !timings.empty() && !hasEnded_)
        noteCall({translated("Gridglass collects its records"), start, streams->nowNs()});
    collectedAt_ = std::chrono::steady_clock::now();
}

void Runtime::finish() {
    hasEnded_ = true;
    writeDownAll();
}

void Runtime::writeDownAll() {
    if (const auto polled = std::exchange(lastCall_, {})) writeToLog(*polled);
    streams->awaitAll();
    collect();
}

void Runtime::reset() {
    try {
        if (fault_ == cudaSuccess) streams->awaitAll();
    } catch (const KernelFault& fault) {
        noteFault(fault);
    }
    if (fault_ != cudaSuccess) { // CUDA promises a working device only to a new process.
        fault_ = cudaErrorDevicesUnavailable;
        return;
    }
    textures.clear();
    arrays.clear();
    events.clear();
    allocations = {};
    for (const auto& [handle, stream] : std::exchange(streamsByHandle, {{cudaStreamLegacy, {}}}))
        if (handle != cudaStreamLegacy) streams->removeStream(stream.number);
    limits = usualLimitsOf(device());
    setLimit(cudaLimitStackSize, limits[cudaLimitStackSize]);
    preferences = {};
    for (auto& [host, function] : registry().functions) function.preferences = {};
    // A module that is loaded again has fresh variables. The host reaches managed ones without a call, so they cannot
    // wait.
    for (Module& module : registry().modules) {
        module.number.reset();
        if (!module.managed.empty()) load(module);
    }
}

std::size_t& Runtime::limit(cudaLimit which) {
    require(limits.contains(which),
            which == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit : cudaErrorInvalidValue);
    return limits[which];
}

void Runtime::setLimit(cudaLimit which, std::size_t value) {
    constexpr std::size_t mostStackBytes = 512 << 10;
    std::size_t& current = limit(which);
    if (which == cudaLimitStackSize) {
        require(value < mostStackBytes);
        value = roundUp<std::size_t>(value, 16);
        streams->setStackBytes(value);
    }
    if (which == cudaLimitMallocHeapSize) streams->setHeapBytes(value);
    if (which == cudaLimitPrintfFifoSize) streams->setPrintBytes(value);
    current = value;
}

void Runtime::load(Module& module) {
    if (module.number) return;
    module.load(*streams, device());
    writeToLog(capture::ModuleLoaded{module.source, module.text});
    for (const auto& [name, bytes] : module.variables) {
        const bool isManaged = std::ranges::count(module.managed, name, &std::pair<void**, std::string>::second) > 0;
        if (!bytes.empty())
            allocations.add({bareName(name), isManaged ? MemoryKind::Managed : MemoryKind::Device, bytes});
    }
}

Function& Runtime::function(const void* host) {
    const auto found = registry().functions.find(host);
    require(found != registry().functions.end(), cudaErrorInvalidDeviceFunction);
    load(*found->second.module);
    found->second.prepare(device());
    return found->second;
}

std::span<char> Runtime::variable(const void* host) {
    if (const Allocation* managed = allocations.find(host);
        managed && !managed->owner.pointer && managed->kind == MemoryKind::Managed)
        return managed->bytes;
    const auto found = registry().variables.find(host);
    require(found != registry().variables.end(), cudaErrorInvalidSymbol);
    const auto& [module, name] = found->second;
    load(*module);
    require(!module->variables[name].empty(), cudaErrorInvalidSymbol);
    return module->variables[name];
}

cudaStream_t Runtime::addStream(unsigned flags, int priority) {
    require(flags <= cudaStreamNonBlocking);
    auto* handle = newHandle<cudaStream_t>();
    streamsByHandle[handle] = {streams->addStream(flags == cudaStreamDefault, priority), flags, priority};
    return handle;
}

const Runtime::Stream& Runtime::streamOf(cudaStream_t handle) {
    thread_local cudaStream_t own = nullptr;
    if (!handle) handle = defaultStream();
    if (handle == cudaStreamPerThread) {
        if (!streamsByHandle.contains(own)) own = addStream(cudaStreamDefault, 0);
        handle = own;
    }
    require(streamsByHandle.contains(handle), cudaErrorInvalidResourceHandle);
    return streamsByHandle[handle];
}

Streams::Marker& Runtime::eventOf(cudaEvent_t handle) {
    require(events.contains(handle), cudaErrorInvalidResourceHandle);
    return events[handle].marker;
}

void* Runtime::allocate(std::size_t bytes, MemoryKind kind) {
    if (bytes == 0) return nullptr;
    const std::string name = i18n("allocation {}", ++allocated_);
    Memory memory = tryAllocating(bytes, kind, name);
    // What Gridglass has set aside on the GPU must not cost the program its memory.
    if (!memory.pointer && snapshots_.holdsMemory() && std::cmp_less(bytes, device().memoryBytes)) {
        collect();
        memory = tryAllocating(bytes, kind, name);
    }
    require(memory.pointer != nullptr, cudaErrorMemoryAllocation);
    allocations.add({name, kind, memory.bytes(), memory});
    return memory.pointer.get();
}

/// The result is empty if the device has no room.
Memory Runtime::tryAllocating(std::size_t bytes, MemoryKind kind, const std::string& name) const {
    try {
        return streams->allocate(bytes, kind, name);
    } catch (const Refusal&) {
        if (device().isPreset() && std::cmp_less(bytes, streams->freeBytes())) throw; // The GPU would have had room.
        return {};
    }
}

} // namespace gg::runtime
