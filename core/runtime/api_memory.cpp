// Allocating, and asking about memory.
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/runtime/call.h"
#include "core/runtime/graphs/node_parameters.h"

using namespace gg;
using namespace gg::runtime;

namespace {

size_t pitchFor(size_t width) { return roundUp<size_t>(width, 512); }

void* allocateNow(Runtime& it, size_t bytes, MemoryKind kind, RowLayout rows = {}) {
    it.captures.refuseUnsafeCall();
    return it.allocate(bytes, kind, rows, kind == MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree");
}

void* allocateRows(Runtime& it, size_t width, size_t count) {
    return allocateNow(it, pitchFor(width) * count, MemoryKind::Device,
                       {static_cast<std::int64_t>(width), static_cast<std::int64_t>(pitchFor(width))});
}

[[noreturn]] void refuseRelease(Runtime& it, const void* pointer, const Allocation* found) {
    const cudaError_t code = cudaErrorInvalidValue;
    if (found && (found->isRegistered || !found->owner.pointer))
        throw Failure{code, i18n("{} was not allocated by CUDA's calls", found->quoted()),
                      translated("Leave out this call.")};
    if (found && found->bytes.data() != pointer)
        throw Failure{code,
                      i18n("it was given byte {} of {}", grouped(found->offsetOf(pointer)), found->quoted()),
                      translated("Free the pointer that the allocation gave, and do not move it."),
                      {allocationMark(*found)}};
    if (found)
        throw Failure{code,
                      i18n("{} is another kind of memory than this call frees", found->quoted()),
                      i18n("Free it with {}.", found->freeingCall),
                      {allocationMark(*found)}};
    if (const Allocation* freed = it.allocations.findFreed(pointer))
        throw Failure{
            code, i18n("{} was already freed on {}", freed->quoted(), it.checker.sites.text(freed->freedAt)),
            freeingFix(*freed, it.checker.sites,
                       i18n("Free {} only once. If two pointers or objects hold it, only one of them may free it.",
                            freed->quoted())),
            freeingMarks(*freed, it.checker.sites), Cause::FreedMemory};
    if (!isHostAddress(pointer))
        throw Failure{code, i18n("{} is in no allocation", pointer),
                      translated("Free only pointers that an allocation has set.")};
    throw Failure{
        code,
        i18n("{} is a host address, which CUDA did not allocate",
             quotedName(it.site().nameOf(0, translated("the pointer")))),
        translated("Use free or delete for the host's own memory. For device memory, pass the pointer without an &."),
        {},
        Cause::HostPointer};
}

/// Waits for all work first, unless the memory goes back to a pool in the order of a stream. A program can count on
/// that wait only if it has named no stream.
void release(Runtime& it, void* pointer, bool isPinned, std::optional<cudaStream_t> handle = {}) {
    it.site(); // Calls that share a line are told apart by their order, so each must be seen.
    const int stream = it.streamOf(handle.value_or(cudaStreamLegacy)).number;
    if (!pointer) return;
    if (it.captures.holds(stream)) {
        it.captures.add(stream, freeingAction(it, pointer), it.site().place);
        return;
    }
    if (!handle) it.captures.refuseUnsafeCall();
    const Allocation* found = it.allocations.find(pointer);
    const bool isPooled = it.pools.holds(pointer);
    if (!found || found->bytes.data() != pointer || !found->owner.pointer || found->isRegistered ||
        ((found->kind == MemoryKind::Pinned) != isPinned && !isPooled))
        refuseRelease(it, pointer, found);
    if (handle && isPooled && found->kind == MemoryKind::Device)
        it.streams->releaseOn(stream, found->owner);
    else
        it.streams->awaitAll();
    if (handle)
        it.checker.releasingOn(stream, *found, it.site().place);
    else
        it.checker.order.learnAll();
    if (!it.graphs.memoryAt(pointer)) return it.release(*found);
    it.graphs.setInUse(*it.graphs.memoryAt(pointer), false);
    it.graphs.sweep();
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return call([&](Runtime& it) { result(pointer) = allocateNow(it, bytes, MemoryKind::Device); });
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    return call([&](Runtime& it) {
        require(it.has(cudaDevAttrManagedMemory), cudaErrorNotSupported, "this GPU has no managed memory");
        requireValue(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
                     "the flags are {}, and must be cudaMemAttachGlobal or cudaMemAttachHost", flags);
        result(pointer) = allocateNow(it, bytes, MemoryKind::Managed);
    });
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    const auto allocate = [&](Runtime& it) {
        requireFlagsAmong(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
        result(pointer) = allocateNow(it, bytes, MemoryKind::Pinned);
        if (*pointer) it.allocations.find(*pointer)->hostFlags = flags;
    };
    return call(allocate, "cudaMallocHost");
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return call([&](Runtime& it) {
        result(pitch) = pitchFor(width);
        result(pointer) = allocateRows(it, width, height);
    });
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return call([&](Runtime& it) {
        result(pointer) = {allocateRows(it, extent.width, extent.height * extent.depth), pitchFor(extent.width),
                           extent.width, extent.height};
    });
}

cudaError_t cudaFree(void* pointer) {
    return call([&](Runtime& it) { release(it, pointer, false); });
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return call([&](Runtime& it) { release(it, pointer, false, stream); });
}
cudaError_t cudaFreeHost(void* pointer) {
    return call([&](Runtime& it) { release(it, pointer, true); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return call([&](Runtime& it) {
        char* memory = static_cast<char*>(pointer);
        const Allocation* found = it.allocations.find(pointer);
        requireValue(memory && bytes > 0, "it was given {} bytes at {}", bytes, pointer);
        requireValue(!found || found->isRegistered, "the memory is CUDA's own already");
        requireFlagsAmong(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                                     cudaHostRegisterReadOnly);
        require(!it.allocations.overlaps({memory, bytes}), cudaErrorHostMemoryAlreadyRegistered,
                "some of these {} bytes are registered already", bytes);
        it.checker.allocated(it.allocations.add({it.site().nameOf(0, translated("registered memory")),
                                                 MemoryKind::Pinned,
                                                 {memory, bytes},
                                                 it.streams->pin(memory, bytes),
                                                 true}));
    });
}
cudaError_t cudaHostUnregister(void* pointer) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(pointer);
        require(found && found->isRegistered && found->bytes.data() == pointer, cudaErrorHostMemoryNotRegistered,
                "no registered memory starts at this address");
        it.awaitAll();
        it.release(*found);
    });
}
cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned flags) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(onHost);
        requireValue(found && found->kind == MemoryKind::Pinned, "the memory is neither pinned nor registered");
        requireFlagsAmong(flags, 0);
        result(onDevice) = found->onDevice(onHost);
    });
}
cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(pointer);
        requireValue(found && found->kind == MemoryKind::Pinned, "the memory is neither pinned nor registered");
        result(flags) = found->hostFlags | cudaHostAllocMapped;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(pointer);
        const MemoryKind kind = found ? found->kind : MemoryKind::Pageable;
        void* same = const_cast<void*>(pointer);
        void* onDevice = kind == MemoryKind::Pinned ? found->onDevice(pointer) : same;
        // The two lists of kinds are in the same order.
        result(attributes) = {static_cast<cudaMemoryType>(kind), found ? 0 : cudaInvalidDeviceId,
                              found ? onDevice : nullptr, kind == MemoryKind::Device ? nullptr : same};
    });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return call([&](Runtime& it) {
        if (free) *free = it.streams->freeBytes();
        if (total) *total = it.device().memoryBytes;
    });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call([&](Runtime& it) { result(pointer) = it.variable(symbol).data(); });
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return call([&](Runtime& it) { result(bytes) = it.variable(symbol).size(); });
}
