#pragma once

#include "core/gpu/gpu_children.h"

namespace gg {

/// What a program's work leaves on the GPU about its times, until that is read.
class GpuRecords {
public:
    /// `awaitAll` waits for all of the program's streams.
    GpuRecords(const Recorder& recorder, std::function<void()> awaitAll);

    /// Work is timed by its probes, by two events, or in a graph by two readings of the timer.
    struct Pending {
        std::int64_t number = 0;
        std::optional<Slots> slots;
        GpuEvent before, after;
        char* address = nullptr;     ///< Of the slots or of the readings
        const char* given = nullptr; ///< The address that the kernel had. A graph's slots are copied from there.
    };
    static constexpr std::size_t readingsBytes = 16;

    /// Zeroed memory. Taking it may read all that is pending.
    char* takeSlots(std::size_t bytes);
    void add(Pending pending) { pending_.push_back(std::move(pending)); }
    /// For a module whose kernels launch kernels.
    void watch(std::span<char> arenaVariable, std::vector<std::string> entries);
    Collected take();

    CUevent origin() const { return origin_.get(); }
    bool countsCycles() const { return recorder_.timerStepNs() > coarseTimerNs; }

private:
    static constexpr std::size_t firstSlotBytes = 4 << 20, mostSlotBytes = 64 << 20;

    void addSlotMemory(std::size_t bytes);
    void clearSlots(std::size_t bytes);
    Timing timingOf(Slots slots) const;
    Timing timingOf(const Pending& pending) const;
    void read();

    const Recorder& recorder_;
    std::function<void()> awaitAll_;
    GpuEvent origin_ = newEvent();
    std::uint64_t originStamp_ = 0;
    CUstream ownStream_ = nullptr;
    std::vector<Memory> slotMemory_; ///< All but the last are full, and hold records that have not been read yet
    std::size_t slotsUsed_ = 0;      ///< How many bytes of the last are taken
    std::vector<Pending> pending_;
    std::vector<GpuChildren> children_;
    Collected collected_;
};

} // namespace gg
