#pragma once

#include "core/base/numbers.h"
#include "core/gpu/gpu_module.h"
#include "core/probes/stamps.h"

#include <chrono>

namespace gg {

/// The memory that the probes write (see core/probes/block_probes.h), followed by room for the reduced records.
struct Slots {
    Slots(const Shape& shape, bool countsCycles)
        : blocks(shape.grid.volume()), perBlock(shape.warpsPerBlock() + 1), words(countsCycles ? 2 : 1) {}

    std::size_t rawBytes() const { return roundUp<std::size_t>(std::size_t{8} * blocks * perBlock * words, 16); }
    std::size_t bytes() const { return rawBytes() + sizeof(StampPair) * blocks * words; }

    unsigned blocks, perBlock, words;
    char* address = nullptr;
};

using GpuEvent = std::shared_ptr<CUevent_st>;
GpuEvent newEvent();
double nsBetween(CUevent first, CUevent second);

/// Whether the result of a query says that the work is done. A fault is thrown.
bool isDone(CUresult result);
/// The driver has no wait with a time limit, so this polls. Throws KernelFault when the time is up.
void pollUntil(const std::function<bool()>& hasEnded, double timeoutSeconds);

/// Gridglass's own kernels, from kernels/recorder.cu. They run on the default stream.
class Recorder {
public:
    /// Makes the GPU the current one.
    Recorder(const DeviceInfo& gpu, const std::string& cubin);

    CUcontext context() const { return context_; }
    std::int64_t timerStepNs() const { return timerStepNs_; }

    /// Times what `queueWork` puts on the default stream, with a pair of events.
    double time(const std::function<void()>& queueWork, double timeoutSeconds = HUGE_VAL) const;
    /// Records an event, and returns what the timer read then, to within a microsecond or two.
    std::uint64_t timerAt(CUevent event) const;

    void queueTimerReading(char* result, CUstream stream) const;

    struct Blocks {
        std::vector<BlockRecord> records;
        std::uint64_t firstStamp = 0; ///< Their times count from this
    };
    Blocks readBlocks(Slots slots, std::int64_t stepNs) const;

private:
    struct Timer {
        std::int64_t stepNs, cycles, nanoseconds;
    };
    Timer measureTimer() const;

    CUcontext context_;
    GpuModule module_;
    CUfunction readTimer_ = module_.function("readTimer");
    GpuEvent start_ = newEvent(), stop_ = newEvent();
    Memory timerMemory_ = allocateOnGpu(sizeof(Timer));
    std::int64_t timerStepNs_;
};

template <class T> std::vector<T> readBack(const char* from, std::size_t count) {
    std::vector<T> values(count);
    queueCopy(reinterpret_cast<char*>(values.data()), from, count * sizeof(T));
    GG_CUDA(cuStreamSynchronize, nullptr);
    return values;
}

} // namespace gg
