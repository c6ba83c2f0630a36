#include "core/gpu/gpu_records.h"

namespace gg {

GpuRecords::GpuRecords(const Recorder& recorder, std::function<void()> awaitAll)
    : recorder_(recorder), awaitAll_(std::move(awaitAll)) {
    constexpr int highestPriority = -5;
    GG_CUDA(cuStreamCreateWithPriority, &ownStream_, CU_STREAM_NON_BLOCKING, highestPriority);
    addSlotMemory(firstSlotBytes);
    originStamp_ = recorder_.timerAt(origin());
}

/// Reading the records makes the host wait for all streams, which spoils their overlap, so the memory grows first.
char* GpuRecords::takeSlots(std::size_t bytes) {
    const auto fits = [&] { return slotsUsed_ + bytes <= slotMemory_.back().size; };
    if (!fits() && slotMemory_.back().size >= mostSlotBytes) read();
    if (!fits()) addSlotMemory(std::max(bytes, std::min(4 * slotMemory_.back().size, mostSlotBytes)));
    return slotMemory_.back().pointer.get() + std::exchange(slotsUsed_, slotsUsed_ + bytes);
}

void GpuRecords::watch(std::span<char> arenaVariable, std::vector<std::string> entries) {
    children_.emplace_back(arenaVariable, std::move(entries));
}

Collected GpuRecords::take() {
    read();
    return std::exchange(collected_, {});
}

void GpuRecords::addSlotMemory(std::size_t bytes) {
    slotMemory_.push_back(allocateOnGpu(bytes));
    clearSlots(bytes);
}

/// Zeroes the start of the newest memory for probes, without waiting for the program's streams.
void GpuRecords::clearSlots(std::size_t bytes) {
    if (bytes > 0)
        GG_CUDA(cuMemsetD8Async, std::bit_cast<CUdeviceptr>(slotMemory_.back().pointer.get()), 0, bytes, ownStream_);
    pollUntil([&] { return isDone(driver().cuStreamQuery(ownStream_)); }, defaultTimeoutSeconds);
    slotsUsed_ = 0;
}

Timing GpuRecords::timingOf(Slots slots) const {
    auto [blocks, stamp] = recorder_.readBlocks(slots, recorder_.timerStepNs());
    const std::int64_t duration = lastEndNs(blocks);
    return {0, nsBetweenStamps(originStamp_, stamp), duration, std::move(blocks)};
}

Timing GpuRecords::timingOf(const Pending& pending) const {
    if (std::optional<Slots> slots = pending.slots) {
        slots->address = pending.address;
        return timingOf(*slots);
    }
    if (pending.before)
        return {0, std::llround(nsBetween(origin(), pending.before.get())),
                std::llround(nsBetween(pending.before.get(), pending.after.get()))};
    const auto readings = readBack<std::uint64_t>(pending.address, 2);
    return {0, nsBetweenStamps(originStamp_, readings[0]), nsBetweenStamps(readings[0], readings[1])};
}

void GpuRecords::read() {
    awaitAll_();
    std::vector<GpuChildren::Ancestor> ancestors;
    for (const Pending& pending : std::exchange(pending_, {})) {
        Timing& timing = collected_.timings.emplace_back(timingOf(pending));
        timing.number = pending.number;
        if (pending.slots && !children_.empty())
            ancestors.push_back({std::bit_cast<std::uint64_t>(pending.given), timing.startNs, timing.number});
    }
    for (const GpuChildren& arena : children_)
        arena.read(ancestors, [&](Slots slots) { return timingOf(slots); }, countsCycles(), collected_);
    slotMemory_.erase(slotMemory_.begin(), slotMemory_.end() - 1);
    clearSlots(slotsUsed_);
}

} // namespace gg
