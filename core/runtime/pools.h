#pragma once

#include "core/device/streams.h"

#include <cuda_runtime_api.h>

#include <map>

namespace gg::runtime {

/// How much memory is in use, and how much is held ready.
struct Usage {
    std::uint64_t used = 0, reserved = 0, mostUsed = 0, mostReserved = 0;

    void add(std::uint64_t bytes);
    /// Gives back what is neither used nor within so many bytes.
    void trimTo(std::uint64_t bytes);
};

struct Pool {
    MemoryKind kind = MemoryKind::Device;
    std::uint64_t mostBytes = 0; ///< 0 for no limit
    std::uint64_t threshold = 0;
    std::array<int, 3> reuses{1, 1, 1};
    Usage usage;
};

/// The accounts of the pools for cudaMallocAsync. A GPU serves them all from its one pool.
class Pools {
public:
    /// These throw Failure.
    Pool& at(cudaMemPool_t handle);
    cudaMemPool_t add(const cudaMemPoolProps& properties);
    void remove(cudaMemPool_t handle);
    cudaMemPool_t usual(MemoryKind kind);
    cudaMemPool_t& current(MemoryKind kind);

    void took(cudaMemPool_t handle, const void* memory, std::size_t bytes);
    bool holds(const void* memory) const { return taken_.contains(memory); }
    void giveBack(const void* memory);
    /// The host has waited, which is when pools shrink.
    void settle();
    std::uint64_t largestThreshold() const;

private:
    cudaMemPool_t add(Pool pool);

    std::map<cudaMemPool_t, std::shared_ptr<Pool>> pools_;
    std::map<MemoryKind, cudaMemPool_t> usual_, current_;
    std::map<const void*, std::pair<std::shared_ptr<Pool>, std::size_t>> taken_;
};

/// Throws Failure unless a pool can give such memory.
MemoryKind kindOf(const cudaMemLocation& location, cudaMemAllocationType type);

} // namespace gg::runtime
