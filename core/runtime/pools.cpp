#include "core/runtime/pools.h"

#include "core/base/numbers.h"
#include "core/runtime/failure.h"

namespace gg::runtime {
namespace {

/// A pool grows and shrinks by this much.
constexpr std::uint64_t poolStepBytes = 32 << 20;

} // namespace

void Usage::add(std::uint64_t bytes) {
    used += bytes;
    reserved = std::max(reserved, roundUp(used, poolStepBytes));
    mostUsed = std::max(mostUsed, used);
    mostReserved = std::max(mostReserved, reserved);
}

void Usage::trimTo(std::uint64_t bytes) {
    reserved = roundUp(std::max(used, std::min(reserved, bytes)), poolStepBytes);
}

MemoryKind kindOf(const cudaMemLocation& location, cudaMemAllocationType type) {
    if (location.type == cudaMemLocationTypeDevice) requireDevice(location.id);
    if (type == cudaMemAllocationTypeManaged) return MemoryKind::Managed;
    requireValue(type == cudaMemAllocationTypePinned, "the type of allocation must be cudaMemAllocationTypePinned");
    requireValue(location.type != cudaMemLocationTypeNone, "the location is neither the host nor device 0");
    return location.type == cudaMemLocationTypeDevice ? MemoryKind::Device : MemoryKind::Pinned;
}

Pool& Pools::at(cudaMemPool_t handle) {
    requireValue(pools_.contains(handle), "the pool was never created, or has been destroyed");
    return *pools_[handle];
}

cudaMemPool_t Pools::add(Pool pool) {
    const auto owned = std::make_shared<Pool>(pool);
    return pools_.emplace(reinterpret_cast<cudaMemPool_t>(owned.get()), owned).first->first;
}

cudaMemPool_t Pools::add(const cudaMemPoolProps& properties) {
    if (properties.handleTypes != cudaMemHandleTypeNone)
        throw notCovered(translated("sharing memory between processes"));
    return add(Pool{kindOf(properties.location, properties.allocType), properties.maxSize});
}

void Pools::remove(cudaMemPool_t handle) {
    requireValue(handle != usual(at(handle).kind), "the default pool cannot be destroyed");
    std::erase_if(current_, [&](const auto& chosen) { return chosen.second == handle; });
    pools_.erase(handle);
}

cudaMemPool_t Pools::usual(MemoryKind kind) {
    if (!usual_.contains(kind)) usual_[kind] = add(Pool{kind});
    return usual_[kind];
}

cudaMemPool_t& Pools::current(MemoryKind kind) { return current_.try_emplace(kind, usual(kind)).first->second; }

void Pools::took(cudaMemPool_t handle, const void* memory, std::size_t bytes) {
    at(handle).usage.add(bytes);
    taken_[memory] = {pools_[handle], bytes};
}

void Pools::giveBack(const void* memory) {
    if (const auto taken = taken_.extract(memory)) taken.mapped().first->usage.used -= taken.mapped().second;
}

void Pools::settle() {
    for (const auto& [handle, pool] : pools_) pool->usage.trimTo(pool->threshold);
}

std::uint64_t Pools::largestThreshold() const {
    std::uint64_t largest = 0;
    for (const auto& [handle, pool] : pools_) largest = std::max(largest, pool->threshold);
    return largest;
}

} // namespace gg::runtime
