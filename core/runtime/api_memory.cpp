// Allocating, and asking about memory.
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/runtime/call.h"
#include "core/runtime/log.h"

using namespace gg;
using namespace gg::runtime;

namespace {

constexpr size_t pitchAlignment = 512;

/// Waits for all work first, as the real calls do.
void release(Runtime& it, void* pointer, bool isPinned) {
    if (!pointer) return;
    const Allocation* found = it.allocations.find(pointer);
    require(found && found->bytes.data() == pointer && found->owner.pointer && !found->isRegistered &&
            (found->kind == MemoryKind::Pinned) == isPinned);
    it.streams->awaitAll();
    it.allocations.remove(pointer);
}

const Allocation& managedRange(const Runtime& it, const void* pointer, size_t bytes) {
    const Allocation* found = it.allocations.find(pointer);
    require(found && found->kind == MemoryKind::Managed && std::cmp_less_equal(bytes, found->roomFrom(pointer)));
    return *found;
}

bool isHost(cudaMemLocation location) {
    return location.type >= cudaMemLocationTypeHost && location.type <= cudaMemLocationTypeHostNumaCurrent;
}

/// Only a GPU that shares managed memory with the host while it runs can be told where to keep it.
void requireConcurrentAccess(const Runtime& it) {
    if (it.has(cudaDevAttrConcurrentManagedAccess)) return;
    remark(translated("This GPU cannot prefetch managed memory, as is usual on Windows and WSL2. The simulator can."));
    throw Failure{cudaErrorInvalidDevice};
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return call([&](Runtime& it) { result(pointer) = it.allocate(bytes, MemoryKind::Device); });
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    return call([&](Runtime& it) {
        require(it.has(cudaDevAttrManagedMemory), cudaErrorNotSupported);
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
        result(pointer) = it.allocate(bytes, MemoryKind::Managed);
    });
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    const auto allocate = [&](Runtime& it) {
        requireFlagsAmong(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
        result(pointer) = it.allocate(bytes, MemoryKind::Pinned);
    };
    return call(allocate, "cudaMallocHost");
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault); }

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return call([&](Runtime& it) {
        result(pointer) = it.allocate((result(pitch) = roundUp(width, pitchAlignment)) * height, MemoryKind::Device);
    });
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return call([&](Runtime& it) {
        const size_t pitch = roundUp(extent.width, pitchAlignment);
        result(pointer) = {it.allocate(pitch * extent.height * extent.depth, MemoryKind::Device), pitch, extent.width,
                           extent.height};
    });
}

cudaError_t cudaFree(void* pointer) {
    return call([&](Runtime& it) { release(it, pointer, false); });
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t) { return cudaFree(pointer); }
cudaError_t cudaFreeHost(void* pointer) {
    return call([&](Runtime& it) { release(it, pointer, true); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return call([&](Runtime& it) {
        char* memory = static_cast<char*>(pointer);
        const Allocation* found = it.allocations.find(pointer);
        require(memory && bytes > 0 && (!found || found->isRegistered));
        requireFlagsAmong(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                                     cudaHostRegisterReadOnly);
        require(!it.allocations.overlaps({memory, bytes}), cudaErrorHostMemoryAlreadyRegistered);
        it.allocations.add(
            {"registered memory", MemoryKind::Pinned, {memory, bytes}, it.streams->pin(memory, bytes), true});
    });
}
cudaError_t cudaHostUnregister(void* pointer) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(pointer);
        require(found && found->isRegistered && found->bytes.data() == pointer, cudaErrorHostMemoryNotRegistered);
        it.streams->awaitAll();
        it.allocations.remove(pointer);
    });
}
cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned flags) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(onHost);
        require(found && found->kind == MemoryKind::Pinned && flags == 0);
        result(onDevice) = found->onDevice(onHost);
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

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
    return call([&](Runtime& it) {
        managedRange(it, pointer, bytes);
        const bool toDevice = location.type == cudaMemLocationTypeDevice;
        require(bytes > 0 && flags == 0 && (toDevice || isHost(location)));
        if (toDevice) requireDevice(location.id);
        requireConcurrentAccess(it);
        const Rows rows{static_cast<char*>(const_cast<void*>(pointer))};
        it.transfer({.to = rows,
                     .from = rows,
                     .width = bytes,
                     .direction = toDevice ? Direction::HostToDevice : Direction::DeviceToHost,
                     .isPrefetch = true},
                    cudaMemcpyDefault, stream);
    });
}

// These two are hints. They are checked, but not passed on.
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
    return call([&](Runtime& it) {
        managedRange(it, pointer, bytes);
        require(bytes > 0 && advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
        const bool namesPlace = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
        if (!namesPlace || isHost(location)) return;
        require(location.type == cudaMemLocationTypeDevice && location.id == 0);
        requireConcurrentAccess(it);
    });
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
    return call([&](Runtime& it) {
        const Allocation& whole = managedRange(it, pointer, bytes);
        require(bytes == 0 || bytes == whole.bytes.size());
        const bool isOwnStream = it.streamOf(stream).number != 0;
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && isOwnStream));
    });
}
