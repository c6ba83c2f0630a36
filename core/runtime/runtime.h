#pragma once

#include "core/runtime/graphs/captures.h"
#include "core/runtime/graphs/graphs.h"
#include "core/runtime/launch_checks.h"
#include "core/runtime/managed_memory.h"
#include "core/runtime/work_queue.h"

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
    /// The program has freed memory in a way that cannot be followed.
    void excuseLeaks() { excusesLeaks_ = true; }
    /// Puts the device back as it was at the program's start.
    void reset();

    const DeviceInfo& device() const { return setup_.device; }
    bool has(cudaDeviceAttr feature) const;
    std::size_t& limit(cudaLimit which);
    void setLimit(cudaLimit which, std::size_t value);
    void load(Module& module);
    /// Loads PTX that the program has at hand.
    Module& addModule(std::string ptx);
    Function& function(const void* host);
    std::span<char> variable(const void* host);

    cudaStream_t addStream(unsigned flags, int priority);
    struct Stream {
        int number = 0;
        unsigned flags = 0;
        int priority = 0;
        std::string name;                                                     ///< As the program calls it
        std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes; ///< They are hints.

        bool isBlocking() const { return flags == cudaStreamDefault; }
    };
    Stream& streamOf(cudaStream_t handle);
    /// Its marker is empty until it is recorded.
    struct Event : StreamPoint {
        unsigned flags = 0;
        std::optional<Captures::Position> inCapture; ///< Set if it was last recorded in one
        const void* returnAddress =
            nullptr; ///< Of its record. Finding the line then would add to the time that it measures.
        std::int64_t operationsBefore = 0;
        std::map<int, SourceLine> earlyWaits; ///< By stream, while it has not been recorded
    };
    Event& eventOf(cudaEvent_t handle);
    /// Within a capture these two order its nodes, or become nodes themselves if they are external.
    void record(cudaEvent_t event, cudaStream_t stream, bool isExternal = false);
    void waitFor(cudaStream_t stream, cudaEvent_t event, bool isExternal = false);
    StreamPoint pointOf(int stream) { return {streams->mark(stream), checker.order.reach(stream)}; }
    void waitFor(int stream, const StreamPoint& point);
    /// After these the host knows that the work has ended.
    void awaitStream(cudaStream_t handle);
    void awaitAll();

    /// The call that is being made, as the program's source has it.
    const CallSite& site(const std::string& function = {}) {
        return checker.sites.siteOf(function.empty() ? callName_ : function, returnAddress_);
    }
    /// With a stream, the memory comes from the pool.
    void* allocate(std::size_t bytes, MemoryKind kind, RowLayout rows = {}, const char* freeingCall = "cudaFree",
                   std::optional<int> stream = {});
    void release(const Allocation& allocation);
    /// Where the host finds memory of the simulated device.
    template <class T> T* hostView(T* address) const {
        return reinterpret_cast<T*>(streams->onHost(reinterpret_cast<const char*>(address)));
    }

    /// Checks the transfer's ends against their allocations, and finds its direction.
    CopyTask checkTransfer(Transfer transfer, cudaMemcpyKind kind);
    LaunchTask checkLaunch(const LaunchRequest& request);
    /// These check the work, and then queue it or put it into the stream's capture.
    void transfer(const Transfer& transfer, cudaMemcpyKind kind, cudaStream_t stream);
    void launch(const LaunchRequest& request, cudaStream_t stream);
    void callLibrary(LibraryWork work, cudaStream_t stream);

    /// A range of the host's time with a name. Those that are never ended last to the program's end.
    int beginRange(std::string name);
    void endRange(int range);

private:
    capture::Setup setup_;

public:
    const std::unique_ptr<Streams> streams;
    Allocations allocations;
    Checker checker{setup_, allocations, *streams};
    std::map<cudaStream_t, Stream> streamsByHandle;
    std::map<cudaEvent_t, Event> events;
    Textures textures;
    Pools pools;
    ManagedMemory managed;
    Graphs graphs{*this};
    Captures captures;
    Snapshots snapshots{*streams, allocations, textures, device().isPreset()};
    WorkQueue queue{setup_, *streams, checker, snapshots};
    std::map<cudaLimit, std::size_t> limits;
    /// These are given back to the program, and have no effect.
    struct Preferences {
        cudaFuncCache cache = cudaFuncCachePreferNone;
        unsigned flags = 0;
    } preferences;

    /// A handle that no other object has had.
    template <class Handle> Handle newHandle() { return std::bit_cast<Handle>(lastHandle_ += 16); }

private:
    Memory tryAllocating(std::size_t bytes, MemoryKind kind, const std::string& name, std::optional<int> stream) const;
    void submit(Task task, cudaStream_t handle, const SourceLine& place);
    void noteFailure(const Failure& failure);
    void noteCall(HostCall call);
    void noteFault(const KernelFault& fault);
    void collect();

    cudaError_t fault_ = cudaSuccess;
    bool hasEnded_ = false, excusesLeaks_ = false;
    std::string callName_;
    const void* returnAddress_ = nullptr; ///< Of this call, if it is known
    std::optional<Work> failing_;         ///< The launch that this call is to queue
    std::optional<HostCall> lastCall_;
    std::int64_t allocated_ = 0, calls_ = 0;
    int loadedSources_ = setup_.sourceCount, ranges_ = 0;
    std::map<int, NamedRange> openRanges_;
    std::uintptr_t lastHandle_ = 0x1000;
    std::chrono::steady_clock::time_point collectedAt_ = std::chrono::steady_clock::now();
};

/// What stream 0 means in the call that this thread is making.
cudaStream_t& defaultStream();
/// Where the <<<...>>> that this thread is making returns to, or null.
const void*& chevronsReturnAddress();

} // namespace gg::runtime
