// Allocating, and asking about memory.
#include "core/base/numbers.h"
#include "core/runtime/call.h"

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

void requireManaged(const Runtime& it, const void* pointer) {
    const Allocation* found = it.allocations.find(pointer);
    require(found && found->kind == MemoryKind::Managed);
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return call([&](Runtime& it) { result(pointer) = it.allocate(bytes, MemoryKind::Device); });
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) {
    return call([&](Runtime& it) { result(pointer) = it.allocate(bytes, MemoryKind::Managed); });
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return call([&](Runtime& it) { result(pointer) = it.allocate(bytes, MemoryKind::Pinned); });
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) { return cudaMallocHost(pointer, bytes); }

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

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
    return call([&](Runtime& it) {
        require(pointer && bytes > 0);
        require(!it.allocations.find(pointer), cudaErrorHostMemoryAlreadyRegistered);
        char* memory = static_cast<char*>(pointer);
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
cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(onHost);
        require(found && found->kind == MemoryKind::Pinned);
        result(onDevice) = found->onDevice(onHost);
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call([&](Runtime& it) {
        const Allocation* found = it.allocations.find(pointer);
        const MemoryKind kind = found ? found->kind : MemoryKind::Pageable;
        void* same = std::bit_cast<void*>(pointer);
        // The two lists of kinds are in the same order.
        result(attributes) = {static_cast<cudaMemoryType>(kind), found ? 0 : cudaInvalidDeviceId,
                              kind == MemoryKind::Pinned ? found->onDevice(pointer)
                              : found                    ? same
                                                         : nullptr,
                              kind == MemoryKind::Device ? nullptr : same};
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

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned,
                                 cudaStream_t stream) {
    return call([&](Runtime& it) {
        requireManaged(it, pointer);
        const bool toDevice = location.type == cudaMemLocationTypeDevice;
        require(!toDevice || location.id == 0, cudaErrorInvalidDevice);
        const Rows rows{std::bit_cast<char*>(pointer)};
        it.transfer({.to = rows,
                     .from = rows,
                     .width = bytes,
                     .direction = toDevice ? Direction::HostToDevice : Direction::DeviceToHost,
                     .isPrefetch = true},
                    cudaMemcpyDefault, stream);
    });
}

// These two are hints, and are not passed on.
cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, cudaMemLocation) {
    return call([&](Runtime& it) { requireManaged(it, pointer); });
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, size_t, unsigned) {
    return call([&](Runtime& it) { requireManaged(it, pointer); });
}
