#include "core/gpu/gpu_device.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/gpu/detail_recorder.h"
#include "core/gpu/gpu_module.h"
#include "core/gpu/gpu_texture.h"
#include "core/gpu/stamps.h"

#include <bit>
#include <chrono>
#include <cmath>
#include <deque>
#include <thread>

namespace gg {
namespace {

/// Times work on the default stream with a pair of CUDA events.
class Stopwatch {
public:
    explicit Stopwatch(const GpuModule& recorder) : hold_(recorder.function("holdStream")) {}

    double time(const auto& queueWork, double timeoutSeconds = HUGE_VAL) const {
        std::uint64_t holdNs = 25'000;
        queueLaunch(hold_, {}, {&holdNs});
        GG_CUDA(cuEventRecord, start_.get(), nullptr);
        queueWork();
        GG_CUDA(cuEventRecord, stop_.get(), nullptr);
        await(timeoutSeconds);
        float milliseconds = 0;
        GG_CUDA(cuEventElapsedTime, &milliseconds, start_.get(), stop_.get());
        return 1e6 * milliseconds;
    }

private:
    static std::shared_ptr<CUevent_st> newEvent() {
        CUevent event = nullptr;
        GG_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
        return {event, driver().cuEventDestroy};
    }

    /// The driver has no wait with a time limit, so this polls.
    void await(double timeoutSeconds) const {
        using namespace std::chrono_literals;
        const auto start = std::chrono::steady_clock::now();
        while (driver().cuEventQuery(stop_.get()) == CUDA_ERROR_NOT_READY) {
            const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
            if (waited.count() > timeoutSeconds)
                throw KernelFault(
                    "timeout",
                    fmt::format(
                        "The kernel was still running after {:g} s and was stopped. It may hold an endless loop.",
                        timeoutSeconds));
            if (waited > 5ms) std::this_thread::sleep_for(500us);
        }
        GG_CUDA(cuStreamSynchronize, nullptr); // Reports a fault, and brings out what the kernel printed.
    }

    CUfunction hold_;
    std::shared_ptr<CUevent_st> start_ = newEvent(), stop_ = newEvent();
};

/// The plain or the probed form of a kernel.
class LoadedKernel {
public:
    LoadedKernel(const std::string& cubin, const KernelImage& image, const DeviceInfo& device)
        : module(cubin, image.globals), function(module.function(image.entry)) {
        const auto room = device.sharedPerBlock - attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
        GG_CUDA(cuFuncSetAttribute, function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(room));
    }

    int attribute(CUfunction_attribute which) const {
        int value = 0;
        GG_CUDA(cuFuncGetAttribute, &value, which, function);
        return value;
    }

    int blocksPerSm(const Shape& shape) const {
        int blocks = 0;
        GG_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function, static_cast<int>(shape.block.volume()),
                shape.sharedBytes);
        return blocks;
    }

    GpuModule module;
    CUfunction function;
};

class GpuDevice final : public Device {
public:
    GpuDevice(DeviceInfo info, const std::string& recorder)
        : info_(std::move(info)), recorder_(recorder), stopwatch_(recorder_), timerStepNs_(measureTimer().stepNs) {}

    const DeviceInfo& info() const override { return info_; }
    std::int64_t timerStepNs() const override { return timerStepNs_; }
    Memory allocate(std::size_t bytes, const std::string&) override { return allocateOnGpu(bytes); }

    Memory allocatePinned(std::size_t bytes) override {
        void* pointer = nullptr;
        GG_CUDA(cuMemHostAlloc, &pointer, std::max<std::size_t>(bytes, 1), 0);
        return {{static_cast<char*>(pointer), driver().cuMemFreeHost}, bytes};
    }

    Texture createTexture(const TextureLayout& layout, const char* texels) override {
        return createGpuTexture(layout, texels);
    }

    std::int64_t copy(char* to, const char* from, std::size_t bytes) override {
        return std::llround(stopwatch_.time([&] { queueCopy(to, from, bytes); }));
    }

    void zero(char* memory, std::size_t bytes) override {
        GG_CUDA(cuMemsetD8Async, std::bit_cast<CUdeviceptr>(memory), 0, bytes, nullptr);
    }

    Recording record(const KernelImage& image, const Shape& shape, const std::vector<std::string>& arguments,
                     const RecordOptions& options, const RecordHooks& hooks) override {
        const Loaded& loaded = load(image);
        auto values = arguments;
        std::vector<void*> pointers;
        pointers.reserve(values.size() + 2);
        for (auto& value : values) pointers.push_back(value.data());
        const auto run = [&](const LoadedKernel& kernel) {
            hooks.restore();
            kernel.module.resetGlobals();
            const auto launches = [&] {
                for (int k = 0; k < options.launchesPerRound; ++k)
                    queueLaunch(kernel.function, shape, pointers, image.isCooperative);
            };
            return stopwatch_.time(launches, options.timeoutSeconds.value_or(defaultTimeoutSeconds)) /
                   options.launchesPerRound;
        };
        if (options.detail)
            return {.detail = detailRecorder_.record(image.sites.size(), shape, *options.detail, hooks.buffers,
                                                     [&](char* state) {
                                                         pointers.push_back(static_cast<void*>(&state));
                                                         run(loaded.probed);
                                                     })};

        Slots slots(shape, image.countsCycles);
        if (slotMemory_.size < slots.bytes()) slotMemory_ = allocateOnGpu(slots.bytes() + slots.bytes() / 2);
        slots.address = slotMemory_.pointer.get();
        pointers.insert(pointers.end(), {static_cast<void*>(&slots.address),
                                         &slots.perBlock}); // The plain kernel reads no further than its own.
        const auto time = [&](const LoadedKernel& kernel) {
            zero(slots.address, slots.bytes());
            return run(kernel);
        };

        // The first run of each form warms the caches. A long kernel gains nothing from that, so it runs no more.
        std::vector plain{time(loaded.plain)};
        std::vector probed{time(loaded.probed)};
        const int rounds = options.rounds > 0 ? options.rounds : plain[0] < 200e3 ? 3 : plain[0] < 20e6 ? 1 : 0;
        if (rounds > 0) plain = probed = {};
        for (int round = 0; round < rounds; ++round) {
            plain.push_back(time(loaded.plain));
            probed.push_back(time(loaded.probed));
        }
        const std::int64_t stepNs = std::max(timerStepNs_, options.timerRoundingNs);
        return {readBlocks(slots, stepNs),
                {.timerStepNs = stepNs,
                 .usedCycles = image.countsCycles,
                 .plainNs = median(plain),
                 .probedNs = median(probed),
                 .plainBlocksPerSm = loaded.plain.blocksPerSm(shape),
                 .probedBlocksPerSm = loaded.probed.blocksPerSm(shape),
                 .probedRegisters = loaded.probed.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS)}};
    }

private:
    struct Loaded {
        KernelImage image;
        LoadedKernel plain, probed;
    };

    /// The memory that the probes write (see probes.h), followed by room for the reduced records.
    struct Slots {
        Slots(const Shape& shape, bool countsCycles)
            : blocks(shape.grid.volume()), perBlock(shape.warpsPerBlock() + 1), words(countsCycles ? 2 : 1) {}

        std::size_t rawBytes() const { return roundUp<std::size_t>(std::size_t{8} * blocks * perBlock * words, 16); }
        std::size_t bytes() const { return rawBytes() + sizeof(StampPair) * blocks * words; }

        unsigned blocks, perBlock, words;
        char* address = nullptr;
    };

    struct Timer {
        std::int64_t stepNs, cycles, nanoseconds;
    };

    const Loaded& load(const KernelImage& image) {
        const auto found = std::ranges::find(loaded_, image, &Loaded::image);
        if (found != loaded_.end()) return *found;
        constexpr std::size_t kept = 64;
        if (loaded_.size() == kept) loaded_.pop_front();
        return loaded_.emplace_back(Loaded{image, {image.plain, image, info_}, {image.probed, image, info_}});
    }

    template <class T> static std::vector<T> readBack(const char* from, std::size_t count) {
        std::vector<T> values(count);
        queueCopy(reinterpret_cast<char*>(values.data()), from, count * sizeof(T));
        GG_CUDA(cuStreamSynchronize, nullptr);
        return values;
    }

    Timer measureTimer() const {
        char* result = timerMemory_.pointer.get();
        queueLaunch(recorder_.function("measureTimer"), {}, {static_cast<void*>(&result)});
        return readBack<Timer>(result, 1)[0];
    }

    std::vector<BlockRecord> readBlocks(Slots slots, std::int64_t stepNs) const {
        char* stamps = slots.address + slots.rawBytes();
        char* cycles = stamps + sizeof(StampPair) * slots.blocks;
        constexpr unsigned threads = 128;
        queueLaunch(recorder_.function("reduceSlots"), {{ceilDiv(slots.blocks, threads)}, {threads}},
                    {static_cast<void*>(&slots.address), &slots.blocks, &slots.perBlock, &slots.words,
                     static_cast<void*>(&stamps), static_cast<void*>(&cycles)});
        auto blocks = recordsOf(readBack<StampPair>(stamps, slots.blocks));
        if (stepNs > timerStepNs_) roundTimes(blocks, stepNs);
        if (slots.words == 2) {
            const Timer timer = measureTimer(); // Now, since the SMs' clock rate follows the load.
            const double cyclesPerNs = static_cast<double>(timer.cycles) / static_cast<double>(timer.nanoseconds);
            refineWithCycles(blocks, readBack<CyclePair>(cycles, slots.blocks), cyclesPerNs, stepNs);
        }
        return blocks;
    }

    DeviceInfo info_;
    GpuModule recorder_;
    Stopwatch stopwatch_;
    Memory timerMemory_ = allocateOnGpu(sizeof(Timer));
    std::int64_t timerStepNs_;
    Memory slotMemory_;
    DetailRecorder detailRecorder_{*this};
    std::deque<Loaded> loaded_;
};

} // namespace

std::unique_ptr<Device> openGpu(const DeviceInfo& info, const std::string& recorder) {
    CUdevice device = 0;
    GG_CUDA(cuDeviceGet, &device, std::stoi(info.id.substr(info.id.find(':') + 1)));
    CUcontext context = nullptr;
    GG_CUDA(cuDevicePrimaryCtxRetain, &context, device);
    GG_CUDA(cuCtxSetCurrent, context);
    return std::make_unique<GpuDevice>(info, recorder);
}

} // namespace gg
