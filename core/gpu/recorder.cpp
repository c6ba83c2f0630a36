#include "core/gpu/recorder.h"

#include "core/base/i18n.h"

#include <fmt/format.h>

#include <thread>

namespace gg {
namespace {

CUcontext enter(const DeviceInfo& gpu) {
    CUdevice device = 0;
    GG_CUDA(cuDeviceGet, &device, gpu.ordinal());
    CUcontext context = nullptr;
    GG_CUDA(cuDevicePrimaryCtxRetain, &context, device);
    GG_CUDA(cuCtxSetCurrent, context);
    return context;
}

} // namespace

GpuEvent newEvent() {
    CUevent event = nullptr;
    GG_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
    return {event, driver().cuEventDestroy};
}

double nsBetween(CUevent first, CUevent second) {
    float milliseconds = 0;
    GG_CUDA(cuEventElapsedTime, &milliseconds, first, second);
    return 1e6 * milliseconds;
}

bool isDone(CUresult result) {
    if (result != CUDA_ERROR_NOT_READY) checkCuda(result, translated("waiting for the GPU"));
    return result == CUDA_SUCCESS;
}

void pollUntil(const std::function<bool()>& hasEnded, double timeoutSeconds) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (!hasEnded()) {
        const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
        if (waited.count() > timeoutSeconds)
            throw KernelFault(
                FindingKind::Timeout,
                i18n("The kernel was still running after {:g} s and was stopped. A GPU does not show whether it "
                     "was making progress.",
                     timeoutSeconds));
        if (waited > 50ms) std::this_thread::sleep_for(200us);
    }
}

Recorder::Recorder(const DeviceInfo& gpu, const std::string& cubin)
    : context_(enter(gpu)), module_(cubin), timerStepNs_(measureTimer().stepNs) {}

double Recorder::time(const std::function<void()>& queueWork, double timeoutSeconds) const {
    std::uint64_t holdNs = 25'000;
    queueLaunch(module_.function("holdStream"), {}, {&holdNs});
    GG_CUDA(cuEventRecord, start_.get(), nullptr);
    queueWork();
    GG_CUDA(cuEventRecord, stop_.get(), nullptr);
    pollUntil([&] { return driver().cuEventQuery(stop_.get()) != CUDA_ERROR_NOT_READY; }, timeoutSeconds);
    GG_CUDA(cuStreamSynchronize, nullptr); // Reports a fault, and brings out what the kernel printed.
    return nsBetween(start_.get(), stop_.get());
}

std::uint64_t Recorder::timerAt(CUevent event) const {
    char* result = timerMemory_.pointer.get();
    time([&] {
        queueTimerReading(result, nullptr);
        GG_CUDA(cuEventRecord, event, nullptr);
    });
    return readBack<std::uint64_t>(result, 1)[0];
}

void Recorder::queueTimerReading(char* result, CUstream stream) const {
    queueLaunch(readTimer_, {}, {static_cast<void*>(&result)}, false, stream);
}

Recorder::Timer Recorder::measureTimer() const {
    char* result = timerMemory_.pointer.get();
    queueLaunch(module_.function("measureTimer"), {}, {static_cast<void*>(&result)});
    return readBack<Timer>(result, 1)[0];
}

Recorder::Blocks Recorder::readBlocks(Slots slots, std::int64_t stepNs) const {
    char* stamps = slots.address + slots.rawBytes();
    char* cycles = stamps + sizeof(StampPair) * slots.blocks;
    constexpr unsigned threads = 128;
    queueLaunch(module_.function("reduceSlots"), {{ceilDiv(slots.blocks, threads)}, {threads}},
                {static_cast<void*>(&slots.address), &slots.blocks, &slots.perBlock, &slots.words,
                 static_cast<void*>(&stamps), static_cast<void*>(&cycles)});
    const auto pairs = readBack<StampPair>(stamps, slots.blocks);
    Blocks blocks{recordsOf(pairs)};
    blocks.firstStamp = pairs[0].entry - blocks.records[0].startNs;
    if (stepNs > timerStepNs_) roundTimes(blocks.records, stepNs);
    if (slots.words == 2) {
        const Timer timer = measureTimer(); // It is measured again now, since the SMs' clock rate follows the load.
        const double cyclesPerNs = static_cast<double>(timer.cycles) / static_cast<double>(timer.nanoseconds);
        refineWithCycles(blocks.records, readBack<CyclePair>(cycles, slots.blocks), cyclesPerNs, stepNs);
    }
    return blocks;
}

} // namespace gg
