#pragma once

#include "core/runtime/checks/checker.h"
#include "core/runtime/failure.h"
#include "core/runtime/snapshots.h"

#include <chrono>

/// The CUDA runtime API on top of `Streams`. A captured program links this in place of NVIDIA's library.
namespace gg::runtime {

/// Once a kernel has faulted, every call but a few fails with that fault's error.
enum class AfterFault { Fails, Works };

class Runtime {
public:
    /// Opens the device that Gridglass has named.
    Runtime();

    /// Runs the body of an API call, and turns what that throws into its error code.
    cudaError_t run(const char* name, const std::function<void(Runtime&)>& body, AfterFault afterFault,
                    const void* returnAddress);
    /// Is called when the program ends.
    void finish();
    /// Waits for all work, and puts into the log what is not there yet.
    void writeDownAll();
    /// The same, as far as it can be done, for a program that is about to crash.
    void writeDownBeforeCrash();
    void reportLeaks();
    /// Puts the device back as it was at the program's start.
    void reset();

    const DeviceInfo& device() const { return setup_.device; }
    bool has(cudaDeviceAttr feature) const;
    std::size_t& limit(cudaLimit which);
    void setLimit(cudaLimit which, std::size_t value);
    void load(Module& module);
    Function& function(const void* host);
    std::span<char> variable(const void* host);

    cudaStream_t addStream(unsigned flags, int priority);
    struct Stream {
        int number = 0;
        unsigned flags = 0;
        int priority = 0;
        std::string name; ///< As the program calls it
    };
    const Stream& streamOf(cudaStream_t handle);
    struct Event {
        unsigned flags = 0;
        Streams::Marker marker; ///< Empty until it is recorded
        StreamOrder::Clock clock;
        const void* returnAddress =
            nullptr; ///< Of its record. Finding the line then would add to the time that it measures.
        std::int64_t operationsBefore = 0;
        std::map<int, SourceLine> earlyWaits; ///< By stream, while it has not been recorded
    };
    Event& eventOf(cudaEvent_t handle);
    void record(Event& event, cudaStream_t stream);
    /// After these the host knows that the work has ended.
    void awaitStream(cudaStream_t handle);
    void awaitAll();

    /// The call that is being made, as the program's source has it.
    const CallSite& site(const std::string& function = {}) {
        return checker.sites.siteOf(function.empty() ? callName_ : function, returnAddress_);
    }
    void* allocate(std::size_t bytes, MemoryKind kind, RowLayout rows = {}, const char* freeingCall = "cudaFree");
    void release(const Allocation& allocation);
    /// Checks the transfer's ends against their allocations, finds its direction, and queues it.
    void transfer(Transfer transfer, cudaMemcpyKind kind, cudaStream_t stream);
    void launch(const void* host, dim3 grid, dim3 block, void** arguments, std::size_t sharedBytes, cudaStream_t stream,
                bool isCooperative);

private:
    capture::Setup setup_;

public:
    const std::unique_ptr<Streams> streams;
    Allocations allocations;
    Checker checker{setup_, allocations, *streams};
    std::map<cudaStream_t, Stream> streamsByHandle;
    std::map<cudaEvent_t, Event> events;
    Textures textures;
    std::map<cudaLimit, std::size_t> limits;
    /// These are given back to the program, and have no effect.
    struct Preferences {
        cudaFuncCache cache = cudaFuncCachePreferNone;
        unsigned flags = 0;
    } preferences;

    /// A handle that no other object has had.
    template <class Handle> Handle newHandle() { return std::bit_cast<Handle>(lastHandle_ += 16); }

private:
    Memory tryAllocating(std::size_t bytes, MemoryKind kind, const std::string& name) const;
    Work nextWork(Work::Kind kind, cudaStream_t stream, const SourceLine& place);
    void noteFailure(const Failure& failure);
    void noteCall(HostCall call);
    void noteFault(const KernelFault& fault);
    void collect();

    Snapshots snapshots_{*streams, allocations, textures};
    cudaError_t fault_ = cudaSuccess;
    bool hasEnded_ = false, freesAfterEnd_ = false;
    std::string callName_;
    const void* returnAddress_ = nullptr; ///< Of this call, if it is known
    std::optional<Work> failing_;         ///< The launch that this call is to queue
    std::optional<HostCall> lastCall_;
    std::int64_t operations_ = 0, allocated_ = 0, calls_ = 0;
    std::uintptr_t lastHandle_ = 0x1000;
    std::chrono::steady_clock::time_point collectedAt_ = std::chrono::steady_clock::now();
};

/// What stream 0 means in the call that this thread is making.
cudaStream_t& defaultStream();
/// Where the <<<...>>> that this thread is making returns to, or null.
const void*& chevronsReturnAddress();

} // namespace gg::runtime
