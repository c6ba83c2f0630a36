#include "core/gpu/gpu_children.h"

#include "core/probes/child_probes.h"

namespace gg {

GpuChildren::GpuChildren(std::span<char> variable, std::vector<std::string> entries)
    : arena_(allocateOnGpu(children::arenaBytes)), entries_(std::move(entries)) {
    const char* address = arena_.pointer.get();
    queueCopy(variable.data(), reinterpret_cast<const char*>(&address), sizeof address);
    clear(children::mostSlotBytes);
}

void GpuChildren::clear(std::size_t slotBytes) const {
    const auto start = std::bit_cast<CUdeviceptr>(arena_.pointer.get());
    GG_CUDA(cuMemsetD8Async, start, 0, sizeof(children::Counts), nullptr);
    if (slotBytes > 0) GG_CUDA(cuMemsetD8Async, start + children::slotsAt, 0, slotBytes, nullptr);
    GG_CUDA(cuStreamSynchronize, nullptr);
}

void GpuChildren::read(const std::vector<Ancestor>& ancestors, const std::function<Timing(Slots)>& timingOf,
                       bool countsCycles, Collected& collected) const {
    using children::Note;
    const char* const arena = arena_.pointer.get();
    const auto counts = readBack<children::Counts>(arena, 1)[0];
    if (counts.notes == 0) return;
    std::map<std::uint64_t, std::map<std::int64_t, std::int64_t>> ancestorsBySlots; // Their numbers, by their starts
    for (const auto& [slots, startNs, number] : ancestors) ancestorsBySlots[slots][startNs] = number;

    std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t, std::uint64_t>, Note> prepared;
    std::map<std::uint64_t, std::size_t> childBySlots;
    // A grid's notes come before those of the grids that it launches.
    for (const Note& note : readBack<Note>(arena + children::notesAt, std::min(counts.notes, children::mostNotes))) {
        const std::tuple key(note.parentSlots, note.block, note.thread, note.buffer);
        // Without a buffer, nvcc's code does not go on to the launch.
        if (note.entry >= 0) prepared[key] = note;
        if (note.entry >= 0 && note.buffer != 0) continue;
        const Note& first = prepared[key];
        constexpr int pendingCountExceeded = 69;
        RecordedChild child{{{0, note.block, static_cast<int>(note.thread), childStreamOf(note.slotsOrStream)},
                             static_cast<int>(first.lineOrError),
                             entries_.at(first.entry),
                             {{first.grid[0], first.grid[1], first.grid[2]},
                              {first.threads[0], first.threads[1], first.threads[2]},
                              first.sharedBytes}}};
        child.error = note.buffer == 0 ? pendingCountExceeded : static_cast<int>(note.lineOrError);
        const auto parent = childBySlots.find(note.parentSlots);
        const auto ancestor = ancestorsBySlots.find(note.parentSlots);
        const bool hasSlots = first.slotsOrStream != std::bit_cast<std::uint64_t>(arena) + children::spareSlotsAt;
        if ((child.error == 0 && !hasSlots) || (parent == childBySlots.end() && ancestor == ancestorsBySlots.end())) {
            ++collected.lostChildren;
            continue;
        }
        if (child.error == 0) {
            Slots slots(child.launch.shape, countsCycles);
            slots.address = std::bit_cast<char*>(first.slotsOrStream);
            child.timing = timingOf(slots);
            childBySlots[first.slotsOrStream] = collected.children.size();
        }
        if (parent != childBySlots.end()) {
            child.parentChild = parent->second;
        } else {
            const auto later = ancestor->second.upper_bound(child.timing.startNs);
            child.launch.parent.operation = (later == ancestor->second.begin() ? later : std::prev(later))->second;
        }
        collected.children.push_back(std::move(child));
    }
    if (counts.notes > children::mostNotes)
        collected.lostChildren += static_cast<std::int64_t>(counts.notes - children::mostNotes + 1) / 2;
    clear(std::min(counts.slotBytes, children::mostSlotBytes));
}

} // namespace gg
