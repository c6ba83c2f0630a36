#include "core/gpu/gpu_streams.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/gpu/gpu_array.h"
#include "core/gpu/gpu_texture.h"
#include "core/gpu/print_buffer.h"
#include "core/gpu/recorder.h"
#include "core/launch/snapshot.h"

#include <deque>

namespace gg {
namespace {

CUdeviceptr addressOf(const char* pointer) { return std::bit_cast<CUdeviceptr>(pointer); }

/// Whether the result of a query says that the work is done. A fault is thrown.
bool isDone(CUresult result) {
    if (result != CUDA_ERROR_NOT_READY) checkCuda(result, translated("waiting for the GPU"));
    return result == CUDA_SUCCESS;
}

void queueTransfer(const Transfer& transfer, CUstream stream, CUdevice device) {
    const auto& [to, from, width, height, depth, direction, value, isPrefetch] = transfer;
    const auto typeOf = [](const Rows& rows) {
        return rows.kind == MemoryKind::Pageable ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
    };
    if (isPrefetch) {
        const CUmemLocation place{
            direction == Direction::HostToDevice ? CU_MEM_LOCATION_TYPE_DEVICE : CU_MEM_LOCATION_TYPE_HOST, device};
        return GG_CUDA(cuMemPrefetchAsync, addressOf(to.first), width, place, 0, stream);
    }
    if (queueArrayTransfer(transfer, stream)) return;
    for (std::size_t z = 0; z < depth; ++z) {
        const CUdeviceptr target = addressOf(to.at(0, z));
        if (direction == Direction::Fill && height == 1) {
            GG_CUDA(cuMemsetD8Async, target, value, width, stream);
        } else if (direction == Direction::Fill) {
            GG_CUDA(cuMemsetD2D8Async, target, to.pitch, value, width, height, stream);
        } else if (height == 1) {
            GG_CUDA(cuMemcpyAsync, target, addressOf(from.at(0, z)), width, stream);
        } else {
            const CUDA_MEMCPY2D copy{.srcMemoryType = typeOf(from),
                                     .srcHost = from.at(0, z),
                                     .srcDevice = addressOf(from.at(0, z)),
                                     .srcPitch = from.pitch,
                                     .dstMemoryType = typeOf(to),
                                     .dstHost = to.at(0, z),
                                     .dstDevice = target,
                                     .dstPitch = to.pitch,
                                     .WidthInBytes = width,
                                     .Height = height};
            GG_CUDA(cuMemcpy2DAsync, &copy, stream);
        }
    }
}

class GpuStreams final : public Streams {
public:
    GpuStreams(DeviceInfo gpu, const std::string& recorder, std::optional<double> timeoutSeconds)
        : info_(std::move(gpu)), recorder_(info_, recorder),
          timeoutSeconds_(timeoutSeconds.value_or(defaultTimeoutSeconds)) {
        GG_CUDA(cuCtxGetDevice, &device_);
        GG_CUDA(cuStreamCreateWithPriority, &ownStream_, CU_STREAM_NON_BLOCKING, highestPriority);
        addSlotMemory(firstSlotBytes);
        originStamp_ = recorder_.timerAt(origin_.get());
        // The host's clock is tied to the GPU's by the quickest of a few round trips.
        const GpuEvent now = newEvent();
        for (int turn = 0; turn < 8; ++turn) {
            GG_CUDA(cuEventRecord, now.get(), nullptr);
            pollUntil([&] { return isDone(driver().cuEventQuery(now.get())); }, HUGE_VAL);
            const auto seen = std::chrono::steady_clock::now();
            hostOrigin_ = std::min(
                hostOrigin_, seen - std::chrono::nanoseconds(std::llround(gg::nsBetween(origin_.get(), now.get()))));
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
    std::int64_t freeBytes() const override {
        std::size_t free = 0;
        std::size_t total = 0;
        GG_CUDA(cuMemGetInfo, &free, &total);
        return static_cast<std::int64_t>(free);
    }
    void setHeapBytes(std::size_t bytes) override { GG_CUDA(cuCtxSetLimit, CU_LIMIT_MALLOC_HEAP_SIZE, bytes); }
    void setStackBytes(std::size_t bytes) override { GG_CUDA(cuCtxSetLimit, CU_LIMIT_STACK_SIZE, bytes); }
    void setPrintBytes(std::size_t bytes) override { printBuffer_.resize(bytes); }
    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return createGpuTexture(layout, texels);
    }

    int load(const std::string& code) override {
        modules_.emplace_back(code);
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
        const Queued queued{number, newEvent(), newEvent()};
        GG_CUDA(cuEventRecord, queued.before.get(), streams_[stream]);
        // A copy from pageable memory waits for the stream, and the driver would wait for ever.
        if (transfer.direction != Direction::Fill &&
            (transfer.to.kind == MemoryKind::Pageable || transfer.from.kind == MemoryKind::Pageable))
            await(queued.before);
        queueTransfer(transfer, streams_[stream], device_);
        GG_CUDA(cuEventRecord, queued.after.get(), streams_[stream]);
        queued_.push_back(queued);
    }

    std::optional<LaunchOutcome> launch(int stream, std::int64_t number, const KernelCall& call) override {
        CUfunction& function = functions_[{call.module, call.entry}];
        if (!function) function = modules_[call.module].kernel(call.entry, info_);
        Slots slots(call.shape, timerStepNs() > coarseTimerNs);
        slots.address = takeSlots(slots.bytes());

        auto pointers = pointersTo(call.arguments);
        pointers.insert(pointers.end(), {static_cast<void*>(&slots.address), &slots.perBlock});
        queueLaunch(function, call.shape, pointers, call.isCooperative, streams_[stream]);
        queued_.push_back({number, nullptr, nullptr, slots});
        ++launchesInFlight_;
        if (call.prints) ++printingLaunches_[call.module];
        return std::nullopt;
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
        if (const auto array = gpuArrayAt(memory.data())) array->queueCopyToRows(streams_[stream]);
        GG_CUDA(cuMemcpyAsync, addressOf(aside.get()), addressOf(memory.data()), memory.size(), streams_[stream]);
        return [aside, size = memory.size()] { return std::string(readBack<char>(aside.get(), size).data(), size); };
    }

    Marker mark(int stream) override {
        GpuEvent event = newEvent();
        GG_CUDA(cuEventRecord, event.get(), streams_[stream]);
        return event;
    }
    void waitFor(int stream, const Marker& marker) override {
        GG_CUDA(cuStreamWaitEvent, streams_[stream], eventOf(marker), 0);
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
    std::vector<Timing> collect() override {
        readRecords();
        kept_ = {}; // The program gets this memory back once all that was set aside in it has been read.
        return std::exchange(timings_, {});
    }

private:
    static constexpr std::size_t firstSlotBytes = 4 << 20, mostSlotBytes = 64 << 20;
    static constexpr int highestPriority = -5;

    struct Queued {
        std::int64_t number;
        GpuEvent before, after;     ///< Of a transfer
        std::optional<Slots> slots; ///< Of a launch
    };

    static CUevent eventOf(const Marker& marker) { return static_cast<CUevent>(marker.get()); }

    /// Whether the streams that were removed have done their work. Those that have are forgotten.
    bool areRemovedDone() {
        while (!endsOfRemoved_.empty() && hasPassed(endsOfRemoved_.front())) endsOfRemoved_.pop_front();
        return endsOfRemoved_.empty();
    }

    /// One wait may be for many launches, and each of them is allowed the whole timeout.
    double patience() const { return timeoutSeconds_ * std::max(1, launchesInFlight_); }

    /// Zeroed memory for one launch's probes. Reading the records makes the host wait for all streams, which spoils
    /// their overlap, so the memory grows first.
    char* takeSlots(std::size_t bytes) {
        const auto fits = [&] { return slotsUsed_ + bytes <= slotMemory_.back().size; };
        if (!fits() && slotMemory_.back().size >= mostSlotBytes) readRecords();
        if (!fits()) addSlotMemory(std::max(bytes, std::min(4 * slotMemory_.back().size, mostSlotBytes)));
        return slotMemory_.back().pointer.get() + std::exchange(slotsUsed_, slotsUsed_ + bytes);
    }

    void addSlotMemory(std::size_t bytes) {
        slotMemory_.push_back(allocateOnGpu(bytes));
        clearSlots(bytes);
    }

    /// Zeroes the start of the newest memory for probes, without waiting for the program's streams.
    void clearSlots(std::size_t bytes) {
        if (bytes > 0) GG_CUDA(cuMemsetD8Async, addressOf(slotMemory_.back().pointer.get()), 0, bytes, ownStream_);
        pollUntil([&] { return isDone(driver().cuStreamQuery(ownStream_)); }, patience());
        slotsUsed_ = 0;
    }

    void readRecords() {
        awaitAll();
        for (const auto& [module, launches] : std::exchange(printingLaunches_, {}))
            printCalls_ += printBuffer_.takeCalls(modules_[module], launches);
        for (const auto& [number, before, after, slots] : std::exchange(queued_, {})) {
            if (!slots) {
                timings_.push_back(
                    {number, std::llround(nsBetween(origin_, before)), std::llround(nsBetween(before, after))});
                continue;
            }
            auto [blocks, stamp] = recorder_.readBlocks(*slots, timerStepNs());
            const std::int64_t duration = lastEndNs(blocks);
            timings_.push_back({number, nsBetweenStamps(originStamp_, stamp), duration, std::move(blocks)});
        }
        slotMemory_.erase(slotMemory_.begin(), slotMemory_.end() - 1);
        clearSlots(slotsUsed_);
    }

    DeviceInfo info_;
    Recorder recorder_;
    double timeoutSeconds_;
    CUdevice device_ = 0;
    GpuEvent origin_ = newEvent();
    std::uint64_t originStamp_ = 0;
    std::chrono::steady_clock::time_point hostOrigin_ = std::chrono::steady_clock::time_point::max();
    CUstream ownStream_ = nullptr;
    Memory kept_;                    ///< Where the next memory is set aside
    std::size_t keptBytes_ = 0;      ///< How much of that is taken
    std::vector<Memory> slotMemory_; ///< All but the last are full, and hold records that have not been read yet
    std::size_t slotsUsed_ = 0;      ///< How many bytes of the last are taken
    std::deque<GpuModule> modules_;
    PrintBuffer printBuffer_{info_};
    std::map<int, std::int64_t> printingLaunches_; ///< For each module, since the records were last read
    std::int64_t printCalls_ = 0;
    std::map<std::pair<int, std::string>, CUfunction> functions_;
    std::map<int, CUstream> streams_{{0, nullptr}};
    int newestStream_ = 0;
    std::deque<Marker> endsOfRemoved_;
    std::vector<Queued> queued_;
    int launchesInFlight_ = 0;
    std::vector<Timing> timings_;
};

} // namespace

std::unique_ptr<Streams> openGpuStreams(const DeviceInfo& gpu, const std::string& recorder,
                                        std::optional<double> timeoutSeconds) {
    return std::make_unique<GpuStreams>(gpu, recorder, timeoutSeconds);
}

} // namespace gg
