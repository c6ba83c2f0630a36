// Allocates memory, and gives it its name.
#include "core/base/text.h"
#include "core/runtime/runtime.h"

namespace gg::runtime {

void* Runtime::allocate(std::size_t bytes, MemoryKind kind, RowLayout rows, const char* freeingCall,
                        std::optional<int> stream) {
    if (bytes == 0) return nullptr;
    const CallSite* call = &site("cudaMalloc");
    for (const char* other : {"cudaHostAlloc", "cuMem"})
        if (call->arguments.empty()) call = &site(other);
    ++allocated_;
    auto [name, origin] = checker.sites.nameOfAllocation(*call);
    if (name.empty())
        name = origin.line > 0 ? i18n("the memory from {}", checker.sites.text(origin))
                               : i18n("allocation {}", allocated_);
    Memory memory = tryAllocating(bytes, kind, name, stream);
    // What Gridglass has set aside on the GPU must not cost the program its memory.
    if (!memory.pointer && snapshots.holdsMemory() && std::cmp_less(bytes, device().memoryBytes)) {
        collect();
        memory = tryAllocating(bytes, kind, name, stream);
    }
    if (!memory.pointer && std::cmp_greater(bytes, INT64_MAX))
        throw Failure{cudaErrorMemoryAllocation,
                      i18n("it asks for {} bytes, which is {} as a signed number", bytes,
                           grouped(static_cast<std::int64_t>(bytes))),
                      translated("The size has overflowed. Work it out as a size_t, by putting the sizeof first.")};
    if (!memory.pointer)
        throw Failure{cudaErrorMemoryAllocation,
                      i18n("it asks for {}, and {} of the GPU's {} are free",
                           bytesText(static_cast<std::int64_t>(bytes)), bytesText(streams->freeBytes()),
                           bytesText(device().memoryBytes)),
                      translated("Free what is no longer needed, or work on the data in parts.")};
    const Allocation& added =
        allocations.add({.name = name,
                         .kind = kind,
                         .bytes = memory.bytes(),
                         .owner = memory,
                         .freeingCall = freeingCall,
                         .rows = rows,
                         .sizeText = call->arguments.size() > 1 && rows.pitch == 0 ? call->arguments[1] : "",
                         .sizedAt = call->place,
                         .origin = origin,
                         .allocatedNs = streams->nowNs()});
    checker.allocated(added);
    if (kind == MemoryKind::Managed) managed.add(added, streams->followsPages());
    return memory.pointer.get();
}

void Runtime::release(const Allocation& allocation) {
    checker.releasing(allocation);
    pools.giveBack(allocation.bytes.data());
    if (allocation.kind == MemoryKind::Managed) managed.remove(allocation, streams->nowNs());
    allocations.remove(allocation.bytes.data(), checker.sites.stack());
}

/// The result is empty if the device has no room.
Memory Runtime::tryAllocating(std::size_t bytes, MemoryKind kind, const std::string& name,
                              std::optional<int> stream) const {
    try {
        return stream && kind == MemoryKind::Device ? streams->allocateOn(*stream, bytes, name)
                                                    : streams->allocate(bytes, kind, name);
    } catch (const Refusal&) {
        if (device().isPreset() && std::cmp_less(bytes, streams->freeBytes())) throw; // The GPU would have had room.
        return {};
    }
}

} // namespace gg::runtime
