#include "core/runtime/runtime.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/gpu/gpu_streams.h"
#include "core/ptx/names.h"
#include "core/sim/sim_streams.h"

#include <fcntl.h>

#include <mutex>

namespace gg::runtime {
namespace {

Descriptor openInFolder(const char* name, int flags) {
    const char* folder = std::getenv(capture::folderVariable);
    return Descriptor(folder ? ::open((Path(folder) / name).c_str(), flags | O_CLOEXEC) : -1);
}

capture::Setup readSetup() {
    capture::Setup setup;
    if (!protocol::receive(openInFolder("setup", O_RDONLY), setup))
        throw Refusal("this program runs only under gridglass capture");
    return setup;
}

/// What Gridglass cannot do is no error for the program to handle.
[[noreturn]] void giveUp(const std::string& message) {
    if (!protocol::send(openInFolder("log", O_WRONLY | O_APPEND), capture::Entry(protocol::Refused{message})))
        std::fprintf(stderr, "%s\n", message.c_str());
    std::fflush(nullptr);
    std::_Exit(2);
}

// Prompts and results must come out as they would on a terminal, and also before a crash.
[[gnu::constructor]] void bufferByLine() { std::setvbuf(stdout, nullptr, _IOLBF, 0); }

} // namespace

cudaError_t& lastError() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

cudaError_t call(const std::function<void(Runtime&)>& body, const char* name) try {
    static auto& mutex = *new std::recursive_mutex;
    const std::scoped_lock lock(mutex);
    static Runtime* runtime = nullptr; // Never destroyed, since the program's static objects may still call.
    if (!runtime) {
        runtime = new Runtime;
        std::atexit([] { call(&Runtime::finish, "exit"); }); // After the driver's, so that it runs before that.
    }
    const cudaError_t code = runtime->run(name, body);
    if (code != cudaSuccess && code != cudaErrorNotReady) lastError() = code;
    return code;
} catch (const std::exception& error) {
    giveUp(error.what());
}

Runtime::Runtime()
    : setup_(readSetup()),
      streams(device().isPreset()
                  ? openSimulatedStreams(device(), setup_.timeoutSeconds)
                  : openGpuStreams(device(), setup_.recorder, setup_.timeoutSeconds, setup_.takesSnapshots)),
      limits{{cudaLimitStackSize, 1024}, {cudaLimitPrintfFifoSize, 1 << 20}, {cudaLimitMallocHeapSize, 8 << 20}},
      log_(openInFolder("log", O_WRONLY | O_APPEND)) {
    streamsByHandle[nullptr] = streamsByHandle[cudaStreamLegacy] = {};
    for (Module& module : registry().modules) load(module); // Now, where it delays none of the program's work
}

void Runtime::write(const capture::Entry& entry) const {
    if (!protocol::send(log_, entry)) throw Refusal("cannot write the program's record: {}", std::strerror(errno));
}

cudaError_t Runtime::run(const char* name, const std::function<void(Runtime&)>& body) {
    using namespace std::chrono_literals;
    if (hasEnded_) return cudaErrorCudartUnloading;
    HostCall made{name, streams->nowNs()};
    cudaError_t code = fault_;
    try {
        if (fault_ == cudaSuccess) {
            streams->noteCall();
            body(*this);
        }
    } catch (const Failure& failure) {
        code = failure.code;
    } catch (const KernelFault& fault) {
        noteFault(fault);
        code = fault_;
    }
    made.endNs = streams->nowNs();
    if (code != cudaSuccess && code != cudaErrorNotReady) made.error = cudaGetErrorName(code);
    if (made.name != "exit") noteCall(std::move(made));

    // On a GPU collecting takes time, so a short program has it only at its end.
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
    if (const auto earlier = std::exchange(lastCall_, {}); earlier && ++calls_ <= mostCalls) write(*earlier);
    if (isQuery && call.error.empty())
        lastCall_ = std::move(call);
    else if (++calls_ <= mostCalls)
        write(call);
}

void Runtime::noteFault(const KernelFault& fault) {
    write(fault.finding());
    fault_ = fault.kind == FindingKind::OutOfBounds  ? cudaErrorIllegalAddress
             : fault.kind == FindingKind::Misaligned ? cudaErrorMisalignedAddress
             : fault.kind == FindingKind::Assert     ? cudaErrorAssert
                                                     : cudaErrorLaunchFailure;
    if (fault.kind != FindingKind::Timeout && fault.kind != FindingKind::Deadlock) return;
    std::fflush(nullptr);
    std::_Exit(3); // On a GPU the program would wait for ever.
}

void Runtime::collect() {
    const std::int64_t start = streams->nowNs();
    auto timings = streams->collect();
    for (auto& timing : timings) write(std::move(timing));
    for (auto& snapshot : snapshots_.collect()) write(std::move(snapshot));
    if (!device().isPreset() && !timings.empty() && !hasEnded_)
        noteCall({translated("Gridglass collects its records"), start, streams->nowNs()});
    collectedAt_ = std::chrono::steady_clock::now();
}

void Runtime::finish() {
    hasEnded_ = true;
    if (const auto polled = std::exchange(lastCall_, {})) write(*polled);
    streams->awaitAll();
    collect();
}

void Runtime::load(Module& module) {
    if (module.number) return;
    module.load(*streams, device());
    write(capture::ModuleLoaded{module.source, module.text});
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
    if (handle == cudaStreamPerThread) handle = own = own ? own : addStream(cudaStreamDefault, 0);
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
    try {
        const Memory memory = streams->allocate(bytes, kind, name);
        allocations.add({name, kind, memory.bytes(), memory});
        return memory.pointer.get();
    } catch (const Refusal& refusal) {
        if (device().isPreset() && bytes < static_cast<std::size_t>(streams->freeBytes()))
            throw; // The GPU would have had room.
        throw Failure{cudaErrorMemoryAllocation};
    }
}

} // namespace gg::runtime
