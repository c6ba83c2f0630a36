#include "core/sim/memory.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gg::sim {

Region& GlobalMemory::allocate(std::uint64_t size, bool isMapped, char* borrowed) {
    // Linux puts programs and their heaps and stacks in the windows from 1365 to 2047. Mapped regions lie below those,
    // and the others below the mapped ones, or above all that the host can address.
    constexpr std::size_t firstMapped = 128, endOfMapped = 1328, firstBeyond = 2048 - firstWindow;
    constexpr Bits halfWindow = Bits{1} << (windowBits - 1);
    const auto isTaken = [&](std::size_t index) { return index < allocations_.size() && allocations_[index]; };
    std::size_t index = isMapped ? endOfMapped - 1 : firstFree_;
    while (isMapped && isTaken(index) && index > firstMapped) --index;
    while (!isMapped && (isTaken(index) || (index >= firstMapped && index < firstBeyond))) firstFree_ = ++index;
    if (isTaken(index))
        throw Refusal("the simulator holds at most {} pinned and managed allocations",
                      grouped(endOfMapped - firstMapped));
    const Bits address = ((firstWindow + index) << windowBits) + halfWindow;

    std::shared_ptr<void> bytes(borrowed, [](void*) {});
    if (size < halfWindow && isMapped) {
        void* mapped = ::mmap(std::bit_cast<void*>(address), size + 1, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if (mapped != MAP_FAILED) bytes.reset(mapped, [size](void* start) { ::munmap(start, size + 1); });
    } else if (size < halfWindow && !borrowed) {
        bytes.reset(std::calloc(size + 1, 1), std::free);
    }
    if (!bytes) throw Refusal("the simulator cannot allocate {}", bytesText(static_cast<std::int64_t>(size)));

    allocations_.resize(std::max(allocations_.size(), index + 1));
    auto& allocation = allocations_[index] = std::make_unique<Allocation>();
    allocation->bytes = bytes;
    allocation->claims.resize(size / 32 + 1);
    bytes_ += static_cast<std::int64_t>(size);
    if (isMapped) mappedBytes_ += static_cast<std::int64_t>(size);
    return allocation->region = {"", address, size, static_cast<char*>(bytes.get()), allocation->claims.data()};
}

void GlobalMemory::release(Bits address) {
    const std::size_t index = (address >> windowBits) - firstWindow;
    const Region& region = allocations_.at(index)->region;
    bytes_ -= static_cast<std::int64_t>(region.size);
    if (std::bit_cast<Bits>(region.bytes) == region.address) mappedBytes_ -= static_cast<std::int64_t>(region.size);
    allocations_[index].reset();
    firstFree_ = std::min(firstFree_, index);
}

Memory GlobalMemory::allocateOwned(std::uint64_t size, const std::string& name, bool isMapped, char* borrowed) {
    Region& region = allocate(size, isMapped, borrowed);
    region.name = name;
    return {{std::bit_cast<char*>(region.address), [this, address = region.address](char*) { release(address); }},
            size};
}

Texture GlobalMemory::createTexture(const TextureLayout& layout, const char* texels) {
    Bits handle = Bits{0x7e70} << 16; // Unlike any small argument, since snapshots know a texture by its handle
    while (textures.contains(handle)) ++handle;
    textures[handle] = {layout, std::bit_cast<Bits>(texels)};
    return {handle, {nullptr, [this, handle](void*) { textures.erase(handle); }}};
}

Bits GlobalMemory::allocateOnHeap(std::uint64_t size) {
    constexpr std::uint64_t overhead = 64;
    if (size > mostHeapBytes || heapBytes_ + size + overhead * heap_.size() > mostHeapBytes) return 0;
    Region& region = allocate(size);
    region.name = translated("memory from malloc");
    heapBytes_ += size;
    return *heap_.insert(region.address).first;
}

bool GlobalMemory::releaseFromHeap(Bits address) {
    if (heap_.erase(address) == 0) return false;
    heapBytes_ -= regionAt(address)->size;
    release(address);
    return true;
}

void GlobalMemory::clearHeap() {
    while (!heap_.empty()) releaseFromHeap(*heap_.begin());
}

std::vector<const Region*> GlobalMemory::regions() const {
    std::vector<const Region*> all;
    for (const auto& allocation : allocations_)
        if (allocation) all.push_back(&allocation->region);
    return all;
}

std::function<void()> backUp(const std::vector<const Region*>& regions) {
    auto copies = std::make_shared<std::vector<std::pair<char*, std::string>>>();
    for (const Region* region : regions) copies->emplace_back(region->bytes, std::string(region->bytes, region->size));
    return [copies] {
        for (const auto& [place, bytes] : *copies) std::ranges::copy(bytes, place);
    };
}

Footprint GlobalMemory::takeFootprint(std::int64_t scale) {
    Footprint footprint;
    for (const auto& allocation : allocations_) {
        if (!allocation || !std::exchange(allocation->region.isClaimed, false)) continue;
        auto& claims = allocation->claims;
        const auto count = [&](auto holds) {
            return std::min(std::ssize(claims), scale * std::ranges::count_if(claims, holds));
        };
        footprint.sectors += count([](std::uint32_t claim) { return claim != 0; });
        footprint.readAndWritten +=
            count([](std::uint32_t claim) { return (claim & 0xff) != 0 && (claim & 0xff00) != 0; });
        std::ranges::fill(claims, 0);
    }
    return footprint;
}

} // namespace gg::sim
