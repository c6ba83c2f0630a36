#include "core/gpu/gpu_streams.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/scoped_value.h"
#include "core/gpu/gpu_array.h"
#include "core/gpu/gpu_graph.h"
#include "core/gpu/gpu_texture.h"
#include "core/gpu/gpu_transfer.h"
#include "core/gpu/page_counters.h"
#include "core/gpu/print_buffer.h"
#include "core/launch/snapshot.h"
#include "core/probes/child_probes.h"

#include <deque>

namespace gg {
namespace {

class GpuStreams final : public Streams {
public:
    GpuStreams(DeviceInfo gpu, const std::string& recorder, std::optional<double> timeoutSeconds, bool mayFollowPages)
        : info_(std::move(gpu)), followsPages_(mayFollowPages && pageCounters::start(info_.ordinal())),
          recorder_(info_, recorder), timeoutSeconds_(timeoutSeconds.value_or(defaultTimeoutSeconds)) {
        GG_CUDA(cuCtxGetDevice, &device_);
        GG_CUDA(cuStreamCreateWithPriority, &capturing_, CU_STREAM_NON_BLOCKING, 0);
        // The host's clock is tied to the GPU's by the quickest of a few round trips.
        const GpuEvent now = newEvent();
        for (int turn = 0; turn < 8; ++turn) {
            GG_CUDA(cuEventRecord, now.get(), nullptr);
            pollUntil([&] { return isDone(driver().cuEventQuery(now.get())); }, HUGE_VAL);
            const auto seen = std::chrono::steady_clock::now();
            hostOrigin_ =
                std::min(hostOrigin_,
                         seen - std::chrono::nanoseconds(std::llround(gg::nsBetween(records_.origin(), now.get()))));
        }
    }

    std::int64_t timerStepNs() const override { return recorder_.timerStepNs(); }
    std::int64_t nowNs() const override {
        return std::chrono::nanoseconds(std::chrono::steady_clock::now() - hostOrigin_).count();
    }
    /// Any of the program's threads may call, and each has its own current context.
    void noteCall() override { GG_CUDA(cuCtxSetCurrent, recorder_.context()); }

    Memory allocate(std::size_t bytes, MemoryKind kind, const std::string&) override {
        if (kind != MemoryKind::Managed)
            return kind == MemoryKind::Device ? allocateOnGpu(bytes) : allocatePinnedForGpu(bytes);
        CUdeviceptr address = 0;
        GG_CUDA(cuMemAllocManaged, &address, bytes, CU_MEM_ATTACH_GLOBAL);
        return {{std::bit_cast<char*>(address), [address](char*) { driver().cuMemFree(address); }}, bytes};
    }
    Memory pin(char* memory, std::size_t bytes) override {
        GG_CUDA(cuMemHostRegister, memory, bytes, CU_MEMHOSTREGISTER_DEVICEMAP);
        CUdeviceptr address = 0;
        GG_CUDA(cuMemHostGetDevicePointer, &address, memory, 0);
        return {{std::bit_cast<char*>(address), [memory](char*) { driver().cuMemHostUnregister(memory); }}, bytes};
    }
    Memory allocateOn(int stream, std::size_t bytes, const std::string&) override {
        CUdeviceptr address = 0;
        GG_CUDA(cuMemAllocAsync, &address, bytes, streams_[stream]);
        const auto release = [this, address](const char* start) {
            const auto on = freeingStreams_.extract(start);
            on ? driver().cuMemFreeAsync(address, on.mapped()) : driver().cuMemFree(address);
        };
        return {{std::bit_cast<char*>(address), release}, bytes};
    }
    void releaseOn(int stream, const Memory& memory) override {
        freeingStreams_[memory.pointer.get()] = streams_[stream];
    }
    void setPooledBytes(std::uint64_t bytes) override {
        CUmemoryPool pool = nullptr;
        GG_CUDA(cuDeviceGetDefaultMemPool, &pool, device_);
        GG_CUDA(cuMemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes);
    }
    std::int64_t freeBytes() const override {
        std::size_t free = 0;
        std::size_t total = 0;
        GG_CUDA(cuMemGetInfo, &free, &total);
        return static_cast<std::int64_t>(free);
    }
    void setPendingLaunches(std::size_t count) override {
        GG_CUDA(cuCtxSetLimit, CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT, count);
    }
    void setHeapBytes(std::size_t bytes) override { GG_CUDA(cuCtxSetLimit, CU_LIMIT_MALLOC_HEAP_SIZE, bytes); }
    void setStackBytes(std::size_t bytes) override { GG_CUDA(cuCtxSetLimit, CU_LIMIT_STACK_SIZE, bytes); }
    void setPrintBytes(std::size_t bytes) override { printBuffer_.resize(bytes); }
    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return createGpuTexture(layout, texels);
    }

    void advise(std::span<const char> managed, PageAdvice advice) override { adviseGpu(managed, advice, device_); }
    bool followsPages() const override { return followsPages_; }

    int load(const std::string& code, const std::vector<std::string>& entries) override {
        if (const auto arena = modules_.emplace_back(code).variable(children::arenaVariable); !arena.empty())
            records_.watch(arena, entries);
        return static_cast<int>(modules_.size()) - 1;
    }
    std::span<char> variable(int module, const std::string& name) override { return modules_[module].variable(name); }

    int addStream(bool isBlocking, int priority) override {
        GG_CUDA(cuStreamCreateWithPriority, &streams_[++newestStream_],
                isBlocking ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING, priority);
        return newestStream_;
    }
    void removeStream(int stream) override {
        endsOfRemoved_.push_back(mark(stream));
        GG_CUDA(cuStreamDestroy, streams_.extract(stream).mapped());
        areRemovedDone();
    }

    void transfer(int stream, std::int64_t number, const Transfer& transfer) override {
        // A copy from pageable memory waits for the stream, and the driver would wait for ever.
        if (!draft_ && transfer.direction != Direction::Fill &&
            (transfer.to.kind == MemoryKind::Pageable || transfer.from.kind == MemoryKind::Pageable))
            await(mark(stream));
        queueTimed(stream, number, [this, transfer](CUstream on) { queueTransfer(transfer, on, device_); });
    }

    std::optional<LaunchOutcome> launch(int stream, std::int64_t number, const KernelCall& call) override {
        CUfunction& function = functions_[{call.module, call.entry}];
        if (!function) function = modules_[call.module].kernel(call.entry, info_);
        const Slots slots(call.shape, records_.countsCycles());
        const auto work = [function, call, slots](CUstream on, char* address) {
            auto pointers = pointersTo(call.arguments);
            unsigned perBlock = slots.perBlock;
            pointers.insert(pointers.end(), {static_cast<void*>(&address), &perBlock});
            queueLaunch(function, call.shape, pointers, call.isCooperative, on);
        };
        queue(stream, work, slots.bytes(), {{number, slots}});
        ++launchesInFlight_;
        if (call.prints) ++printingLaunches_[call.module];
        return std::nullopt;
    }

    std::optional<int> activeClusters(const KernelCall& call) override {
        const auto [known, isNew] = activeClusters_.try_emplace(fmt::format("{} {}", call.module, call.name()));
        if (isNew) known->second = gg::activeClusters(modules_[call.module].kernel(call.entry, info_), call.shape);
        return known->second;
    }

    void callLibrary(int stream, std::int64_t number, const LibraryRun& run,
                     const std::vector<std::span<const char>>&) override {
        queueTimed(stream, number, run);
        ++launchesInFlight_;
    }
    LibraryRun setAside(LibraryRun run) override {
        return [graph = captureGraph(capturing_, [&] { run(capturing_); })](void* stream) {
            queueCapturedGraph(graph.get(), static_cast<CUstream>(stream));
        };
    }

    void launchGraph(int stream, std::shared_ptr<void>& built, bool isRepeat,
                     const std::function<void()>& queueNodes) override {
        if (!built) built = std::make_shared<GpuGraph>();
        GpuGraph& graph = *static_cast<GpuGraph*>(built.get());
        // The GPU need not wait while the nodes are noted.
        const bool isReady = isRepeat && graph.canRepeat();
        if (isReady) graph.launch(streams_[stream]);
        GraphDraft draft{stream};
        {
            const ScopedValue drafting(draft_, &draft);
            queueNodes();
        }
        if (!isReady) {
            graph.build(draft, capturing_);
            graph.launch(streams_[stream]);
        }
        graph.handOver(draft, streams_[stream], records_);
    }

    std::function<std::string()> keep(int stream, std::span<const char> memory) override {
        if (keptBytes_ + memory.size() > kept_.size) {
            // Allocating delays the launch, so this makes room for the next launches too.
            const std::size_t ample =
                std::min({std::max(16 * memory.size(), 2 * kept_.size), std::size_t{mostKeptBytes / 2},
                          static_cast<std::size_t>(freeBytes() / 8)});
            kept_ = allocateOnGpu(std::max(memory.size(), ample));
            keptBytes_ = 0;
        }
        const std::shared_ptr<char> aside(kept_.pointer, kept_.pointer.get() + keptBytes_);
        keptBytes_ += memory.size();
        if (draft_) draft_->isForOneLaunch = true;
        queue(stream, [aside, memory](CUstream on, char*) {
            if (const auto array = gpuArrayAt(memory.data())) array->queueCopyToRows(on);
            GG_CUDA(cuMemcpyAsync, std::bit_cast<CUdeviceptr>(aside.get()), std::bit_cast<CUdeviceptr>(memory.data()),
                    memory.size(), on);
        });
        return [aside, size = memory.size()] { return std::string(readBack<char>(aside.get(), size).data(), size); };
    }

    Marker mark(int stream) override {
        GpuEvent event = newEvent();
        queue(stream, [event](CUstream on, char*) { GG_CUDA(cuEventRecord, event.get(), on); });
        return event;
    }
    void waitFor(int stream, const Marker& marker) override {
        queue(stream, [marker](CUstream on, char*) { GG_CUDA(cuStreamWaitEvent, on, eventOf(marker), 0); });
    }
    bool isIdle(int stream) override { return isDone(driver().cuStreamQuery(streams_[stream])); }
    bool hasPassed(const Marker& marker) override { return isDone(driver().cuEventQuery(eventOf(marker))); }
    void await(const Marker& marker) override {
        pollUntil([&] { return hasPassed(marker); }, patience());
        GG_CUDA(cuEventSynchronize, eventOf(marker)); // Brings out what kernels printed.
        if (launchesInFlight_ > 1 && canCollect()) launchesInFlight_ = 0;
    }
    double nsBetween(const Marker& first, const Marker& second) override {
        return gg::nsBetween(eventOf(first), eventOf(second));
    }
    void awaitAll() override {
        pollUntil([&] { return canCollect(); }, patience());
        checkCuda(driver().cuCtxSynchronize(), "cuCtxSynchronize");
        launchesInFlight_ = 0;
    }

    std::int64_t printCalls() const override { return printCalls_; }

    bool canCollect() override {
        return areRemovedDone() && std::ranges::all_of(streams_, [&](const auto& it) { return isIdle(it.first); });
    }
    Collected collect() override {
        Collected collected = records_.take();
        for (const auto& [module, launches] : std::exchange(printingLaunches_, {}))
            printCalls_ += printBuffer_.takeCalls(modules_[module], launches);
        if (followsPages_) collected.pageMoves = pageCounters::take(nowNs());
        kept_ = {}; // The program gets this memory back once all that was set aside in it has been read.
        return collected;
    }

private:
    static CUevent eventOf(const Marker& marker) { return static_cast<CUevent>(marker.get()); }

    /// Whether the streams that were removed have done their work. Those that have are forgotten.
    bool areRemovedDone() {
        while (!endsOfRemoved_.empty() && hasPassed(endsOfRemoved_.front())) endsOfRemoved_.pop_front();
        return endsOfRemoved_.empty();
    }

    /// One wait may be for many launches, and each of them is allowed the whole timeout.
    double patience() const { return timeoutSeconds_ * std::max(1, launchesInFlight_); }

    /// Does the work at once, unless it is part of a graph.
    void queue(int stream, const GpuWork& work, std::size_t slotBytes = 0,
               std::optional<GpuRecords::Pending> record = {}) {
        if (draft_) {
            draft_->steps.push_back(
                {stream == draft_->stream ? capturing_ : streams_[stream], draft_->slotBytes, work, std::move(record)});
            draft_->slotBytes += slotBytes;
            return;
        }
        char* const slots = slotBytes > 0 ? records_.takeSlots(slotBytes) : nullptr;
        work(streams_[stream], slots);
        if (!record) return;
        record->given = record->address = slots;
        records_.add(*std::move(record));
    }

    /// The events of a graph keep only its latest launch, so there the timer is read instead.
    void queueTimed(int stream, std::int64_t number, const std::function<void(CUstream)>& work) {
        if (number == unrecorded) return work(streams_[stream]);
        if (draft_) {
            const auto betweenReadings = [this, work](CUstream on, char* readings) {
                recorder_.queueTimerReading(readings, on);
                work(on);
                recorder_.queueTimerReading(readings + sizeof(std::uint64_t), on);
            };
            return queue(stream, betweenReadings, GpuRecords::readingsBytes, {{number}});
        }
        const GpuRecords::Pending pending{.number = number, .before = newEvent(), .after = newEvent()};
        GG_CUDA(cuEventRecord, pending.before.get(), streams_[stream]);
        work(streams_[stream]);
        GG_CUDA(cuEventRecord, pending.after.get(), streams_[stream]);
        records_.add(pending);
    }

    DeviceInfo info_;
    bool followsPages_;
    Recorder recorder_;
    double timeoutSeconds_;
    GpuRecords records_{recorder_, [this] { awaitAll(); }};
    CUdevice device_ = 0;
    std::chrono::steady_clock::time_point hostOrigin_ = std::chrono::steady_clock::time_point::max();
    CUstream capturing_ = nullptr;
    GraphDraft* draft_ = nullptr; ///< While a graph's nodes are queued
    Memory kept_;                 ///< Where the next memory is set aside
    std::size_t keptBytes_ = 0;   ///< How much of that is taken
    std::map<const char*, CUstream> freeingStreams_;
    std::deque<GpuModule> modules_;
    PrintBuffer printBuffer_{info_};
    std::map<int, std::int64_t> printingLaunches_; ///< For each module, since the records were last read
    std::int64_t printCalls_ = 0;
    std::map<std::pair<int, std::string>, CUfunction> functions_;
    std::map<int, CUstream> streams_{{0, nullptr}};
    int newestStream_ = 0;
    std::deque<Marker> endsOfRemoved_;
    int launchesInFlight_ = 0;
    std::map<std::string, std::optional<int>> activeClusters_;
};

} // namespace

std::unique_ptr<Streams> openGpuStreams(const DeviceInfo& gpu, const std::string& recorder,
                                        std::optional<double> timeoutSeconds, bool mayFollowPages) {
    return std::make_unique<GpuStreams>(gpu, recorder, timeoutSeconds, mayFollowPages);
}

} // namespace gg
