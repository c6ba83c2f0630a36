#include "core/runtime/runtime.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/gpu/driver.h"
#include "core/gpu/gpu_streams.h"
#include "core/ptx/names.h"
#include "core/runtime/attributes.h"
#include "core/runtime/host_faults.h"
#include "core/runtime/log.h"
#include "core/sim/sim_streams.h"
#include "core/source/source_text.h"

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

const void*& chevronsReturnAddress() {
    thread_local const void* address = nullptr;
    return address;
}

Runtime::Runtime()
    : setup_(readSetup()),
      streams(device().isPreset()
                  ? openSimulatedStreams(device(), {setup_.timeoutSeconds, setup_.sampleBlocks, tellProgress})
                  : openGpuStreams(device(), setup_.recorder, setup_.timeoutSeconds, setup_.usesManagedMemory)),
      streamsByHandle{{cudaStreamLegacy, {}}}, limits(usualLimitsOf(device())) {
    // Loading takes time, so it is done now, when it delays none of the program's work.
    for (Module& module : registry().modules) load(module);
}

bool Runtime::has(cudaDeviceAttr feature) const { return attributeOf(device(), feature).value_or(0) != 0; }

cudaError_t Runtime::run(const char* name, const std::function<void(Runtime&)>& body, AfterFault afterFault,
                         const void* returnAddress) {
    using namespace std::chrono_literals;
    if (hasEnded_) {
        // What a static object frees after the end is no leak, and which memory that is cannot be told here.
        excusesLeaks_ = excusesLeaks_ || std::string_view(name).starts_with("cudaFree") ||
                        name == std::string_view("cudaDeviceReset");
        return cudaErrorCudartUnloading;
    }
    HostCall made{name, streams->nowNs()};
    cudaError_t code = cudaSuccess;
    callName_ = name;
    returnAddress_ = returnAddress;
    failing_.reset();
    checker.openMemory();
    try {
        if (fault_ == cudaSuccess) streams->noteCall();
        if (fault_ == cudaSuccess || afterFault == AfterFault::Works)
            body(*this);
        else
            code = fault_;
    } catch (const Failure& failure) {
        code = failure.code;
        noteFailure(failure);
    } catch (const DriverError& error) {
        code = static_cast<cudaError_t>(error.result); // The driver and the runtime API number their errors alike.
        noteFailure({code});
    } catch (const KernelFault& fault) {
        noteFault(fault);
        code = fault_;
    }
    made.endNs = streams->nowNs();
    if (code != cudaSuccess && code != cudaErrorNotReady) made.error = errorNameOf(code, name);
    if (made.name != "exit") noteCall(std::move(made));

    // On a GPU, collecting the records takes time. A short program therefore collects them only at its end.
    try {
        if (fault_ == cudaSuccess && !hasEnded_ &&
            (device().isPreset() || std::chrono::steady_clock::now() - collectedAt_ > 1s) && streams->canCollect())
            collect();
    } catch (const KernelFault&) { // NOLINT(bugprone-empty-catch): the program's next call meets it again
    }
    if (!hasEnded_) checker.guardMemory(areHostFaultsCaught);
    return code;
}

void Runtime::noteFailure(const Failure& failure) {
    if (failure.code == cudaErrorNotReady && failure.why.empty()) return checker.polled();
    const auto names = [&](const char* word) { return callName_.find(word) != std::string::npos; };
    if (failing_ || std::ranges::any_of(std::array{"Memcpy", "Memset", "Graph", "Capture"}, names))
        checker.workFailed();
    if (failure.isUntold) return;
    const SourceLine place = failing_ ? failing_->place : site().place;
    checker.findings.add(findingOf(failure, failing_ ? failing_->text() : callName_, place, checker.sites.on(place)));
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
    const FindingKind kind = fault.finding.kind;
    if (!device().isPreset()) checker.faulted(fault.finding); // The simulator has told of it with its launch.
    checker.order.learnAll();
    fault_ = codeOf(kind);
    if (kind != FindingKind::Timeout && kind != FindingKind::Deadlock) return;
    checker.findings.writeCounts();
    std::fflush(nullptr);
    std::_Exit(3); // On a GPU the program would wait for ever.
}

void Runtime::collect() {
    const std::int64_t start = streams->nowNs();
    Collected collected = streams->collect();
    for (auto& timing : collected.timings) writeToLog(std::move(timing));
    queue.addRecorded(collected);
    managed.noteMoves(collected.pageMoves);
    for (auto& snapshot : snapshots.collect()) writeToLog(std::move(snapshot));
    if (!device().isPreset() && !collected.timings.empty() && !hasEnded_)
        noteCall({translated("Gridglass collects its records"), start, streams->nowNs()});
    collectedAt_ = std::chrono::steady_clock::now();
}

void Runtime::finish() {
    hasEnded_ = true;
    writeDownAll();
    if (captures.isAnyOpen()) {
        remark(translated("A stream is still being captured, so what was queued on it has never run. End the capture "
                          "with cudaStreamEndCapture, and then instantiate and launch the graph."));
        excuseLeaks(); // Nothing can be freed during a capture.
    }
    if (fault_ == cudaSuccess) checker.ended(streams->printCalls());
}

void Runtime::reportLeaks() {
    if (fault_ != cudaSuccess || excusesLeaks_) return;
    checker.reportLeaks([&](const Allocation& allocation) {
        const auto ofGraph = graphs.memoryAt(allocation.bytes.data());
        return !ofGraph || ofGraph->isInUse;
    });
}

void Runtime::writeDownBeforeCrash() try {
    checker.openMemory();
    writeDownAll();
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the trace then says that times are missing
}

void Runtime::writeDownAll() {
    if (const auto polled = std::exchange(lastCall_, {})) writeToLog(*polled);
    while (!openRanges_.empty()) endRange(openRanges_.begin()->first);
    checker.findings.writeCounts();
    if (fault_ != cudaSuccess) return;
    streams->awaitAll();
    collect();
}

void Runtime::reset() {
    try {
        captures = {};
        if (fault_ == cudaSuccess) awaitAll();
    } catch (const KernelFault& fault) {
        noteFault(fault);
    }
    if (fault_ != cudaSuccess) { // CUDA promises a working device only to a new process.
        fault_ = cudaErrorDevicesUnavailable;
        return;
    }
    textures = {};
    events.clear();
    graphs.clear();
    pools = {};
    while (!allocations.all().empty()) release(allocations.all().begin()->second);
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
    if (which == cudaLimitDevRuntimeSyncDepth && !limits.contains(which))
        throw Failure{cudaErrorUnsupportedLimit,
                      translated("kernels cannot wait for their children any more, so this GPU has no such limit"),
                      translated("Delete this call.")};
    requireValue(limits.contains(which), "this GPU has no limit with the number {}", static_cast<int>(which));
    return limits[which];
}

void Runtime::setLimit(cudaLimit which, std::size_t value) {
    constexpr std::size_t mostStackBytes = 512 << 10;
    std::size_t& current = limit(which);
    if (which == cudaLimitStackSize) {
        requireValue(value < mostStackBytes, "it asks for a stack of {} bytes, and a thread's must be less than {}",
                     value, mostStackBytes);
        value = roundUp<std::size_t>(value, 16);
        streams->setStackBytes(value);
    }
    if (which == cudaLimitMallocHeapSize) streams->setHeapBytes(value);
    if (which == cudaLimitPrintfFifoSize) streams->setPrintBytes(value);
    if (which == cudaLimitDevRuntimePendingLaunchCount) streams->setPendingLaunches(value);
    current = value;
}

void Runtime::load(Module& module) {
    if (module.number) return;
    module.load(*streams, device());
    for (const auto& [name, bytes] : module.variables) {
        const bool isManaged = std::ranges::count(module.managed, name, &std::pair<void**, std::string>::second) > 0;
        if (bytes.empty()) continue;
        const Allocation& added =
            allocations.add({bareName(name), isManaged ? MemoryKind::Managed : MemoryKind::Device, bytes});
        if (isManaged) managed.add(added, streams->followsPages() && !device().isPreset());
    }
}

Module& Runtime::addModule(std::string ptx) {
    try {
        assemble(ptx, "", device().compiledArchitecture());
    } catch (const Refusal& refusal) {
        throw Failure{cudaErrorInvalidPtx, refusal.what(), translated("Compile the PTX for this GPU or an older one.")};
    }
    Module& module = registry().modules.emplace_back();
    module.units = {std::move(ptx)};
    module.source = loadedSources_++;
    load(module);
    return module;
}

int Runtime::beginRange(std::string name) {
    openRanges_[++ranges_] = {std::move(name), streams->nowNs()};
    return ranges_;
}

void Runtime::endRange(int range) {
    constexpr int mostRanges = 200'000;
    const auto open = openRanges_.extract(range);
    if (!open || range > mostRanges) return;
    open.mapped().endNs = streams->nowNs();
    writeToLog(open.mapped());
}

Function& Runtime::function(const void* host) {
    const auto found = registry().functions.find(host);
    require(found != registry().functions.end(), cudaErrorInvalidDeviceFunction,
            "it was not given a __global__ function");
    load(*found->second.module);
    found->second.prepare(device());
    return found->second;
}

std::span<char> Runtime::variable(const void* host) {
    if (const Allocation* own = allocations.find(host); own && !own->owner.pointer && own->kind == MemoryKind::Managed)
        return own->bytes;
    const auto found = registry().variables.find(host);
    if (found == registry().variables.end())
        throw Failure{
            cudaErrorInvalidSymbol, translated("what it was given is not a __device__ or __constant__ variable"),
            allocations.find(host) ? translated("This is a pointer to device memory, so use cudaMemcpy for it.")
                                   : translated("Pass the variable itself, without & or quotes.")};
    const auto& [module, name] = found->second;
    load(*module);
    require(!module->variables[name].empty(), cudaErrorInvalidSymbol);
    return module->variables[name];
}

} // namespace gg::runtime
