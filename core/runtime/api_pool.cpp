// Memory pools.
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

void* allocateFromPool(Runtime& it, size_t bytes, cudaMemPool_t handle, cudaStream_t stream) {
    require(it.has(cudaDevAttrMemoryPoolsSupported), cudaErrorNotSupported, "this GPU has no memory pools");
    const Pool& pool = it.pools.at(handle);
    const int number = it.streamOf(stream).number;
    if (bytes == 0) return nullptr;
    if (it.captures.holds(number)) {
        const auto memory = it.graphs.allocate(bytes);
        it.captures.add(number, Node::MemoryStep{memory, true}, it.site().place);
        return memory->address;
    }
    require(pool.mostBytes == 0 || pool.usage.used + bytes <= pool.mostBytes, cudaErrorMemoryAllocation,
            "it asks for {} bytes, and {} of the pool's {} are in use", bytes, pool.usage.used, pool.mostBytes);
    void* memory = it.allocate(bytes, pool.kind, {}, "cudaFreeAsync", number);
    it.pools.took(handle, memory, bytes);
    return memory;
}

/// The place of an attribute that counts bytes. It is null for the others, which are switches.
std::uint64_t* bytesOf(Pool& pool, cudaMemPoolAttr attribute) {
    requireValue(attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolAttrUsedMemHigh,
                 "there is no attribute {}", static_cast<int>(attribute));
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return &pool.threshold;
    case cudaMemPoolAttrReservedMemCurrent: return &pool.usage.reserved;
    case cudaMemPoolAttrReservedMemHigh: return &pool.usage.mostReserved;
    case cudaMemPoolAttrUsedMemCurrent: return &pool.usage.used;
    case cudaMemPoolAttrUsedMemHigh: return &pool.usage.mostUsed;
    default: return nullptr;
    }
}

cudaMemLocation onDeviceNumbered(int device) { return {cudaMemLocationTypeDevice, device}; }

} // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return call([&](Runtime& it) {
        result(pointer) = allocateFromPool(it, bytes, it.pools.current(MemoryKind::Device), stream);
    });
}
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return call([&](Runtime& it) { result(pointer) = allocateFromPool(it, bytes, pool, stream); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    return call([&](Runtime& it) { result(pool) = it.pools.add(result(properties)); });
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return call([&](Runtime& it) { it.pools.remove(pool); });
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
    return call([&](Runtime& it) { it.pools.at(pool).usage.trimTo(bytes); });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
    return call([&](Runtime& it) { result(pool) = it.pools.usual(kindOf(result(location), type)); });
}
cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
    return call([&](Runtime& it) { result(pool) = it.pools.current(kindOf(result(location), type)); });
}
cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t pool) {
    return call([&](Runtime& it) {
        const MemoryKind kind = kindOf(result(location), type);
        requireValue(it.pools.at(pool).kind == kind, "the pool holds another kind of memory");
        it.pools.current(kind) = pool;
    });
}
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    cudaMemLocation location = onDeviceNumbered(device);
    return callAs(__func__, [&] { return cudaMemGetDefaultMemPool(pool, &location, cudaMemAllocationTypePinned); });
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    cudaMemLocation location = onDeviceNumbered(device);
    return callAs(__func__, [&] { return cudaMemGetMemPool(pool, &location, cudaMemAllocationTypePinned); });
}
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    cudaMemLocation location = onDeviceNumbered(device);
    return callAs(__func__, [&] { return cudaMemSetMemPool(&location, cudaMemAllocationTypePinned, pool); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
    return call([&](Runtime& it) {
        Pool& pool = it.pools.at(handle);
        if (const std::uint64_t* bytes = bytesOf(pool, attribute))
            result(static_cast<std::uint64_t*>(value)) = *bytes;
        else
            result(static_cast<int*>(value)) = pool.reuses.at(attribute - 1);
    });
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
    return call([&](Runtime& it) {
        Pool& pool = it.pools.at(handle);
        std::uint64_t* bytes = bytesOf(pool, attribute);
        if (!bytes) {
            pool.reuses.at(attribute - 1) = result(static_cast<int*>(value)) != 0 ? 1 : 0;
            return;
        }
        const std::uint64_t given = result(static_cast<std::uint64_t*>(value));
        const bool isPeak = bytes == &pool.usage.mostUsed || bytes == &pool.usage.mostReserved;
        requireValue(bytes == &pool.threshold || (isPeak && given == 0), "this attribute cannot be set to {}", given);
        *bytes = given;
        it.streams->setPooledBytes(it.pools.largestThreshold());
    });
}

// The one device reaches all pools.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
    return call([&](Runtime& it) {
        it.pools.at(pool);
        for (const auto& access : listOf(accesses, count)) kindOf(access.location, cudaMemAllocationTypePinned);
    });
}
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
    return call([&](Runtime& it) {
        const bool isByDevice = kindOf(result(location), cudaMemAllocationTypePinned) == MemoryKind::Device;
        const bool isOnHost = it.pools.at(pool).kind != MemoryKind::Device;
        result(flags) = isByDevice || isOnHost ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
    });
}
