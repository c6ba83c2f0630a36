#include "core/sim/memory.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gg::sim {

namespace {

/// The system hands out large zeroed memory only as it is used, and far sooner in huge pages.
void* zeroed(std::size_t bytes) {
    constexpr Bits hugePage = 2 << 20;
    void* const memory = std::calloc(bytes, 1);
    const Bits first = roundUp(std::bit_cast<Bits>(memory), hugePage);
    const Bits end = (std::bit_cast<Bits>(memory) + bytes) / hugePage * hugePage;
    if (memory && first < end) ::madvise(std::bit_cast<void*>(first), end - first, MADV_HUGEPAGE);
    return memory;
}

} // namespace

Region& GlobalMemory::allocate(std::uint64_t size, bool isMapped, char* borrowed) {
    // Linux puts programs and their heaps and stacks in the windows from 1365 to 2047. Mapped regions lie below those,
    // and the others below the mapped ones, or above all that the host can address.
    constexpr std::size_t firstMapped = 128, endOfMapped = 1328, firstBeyond = 2048 - firstWindow;
    constexpr Bits halfWindow = Bits{1} << (windowBits - 1);
    const auto isTaken = [&](std::size_t index) {
        return index < allocations_.size() && (allocations_[index] || allResting_.contains(index));
    };
    std::size_t index = isMapped ? endOfMapped - 1 : firstFree_;
    while (isMapped && isTaken(index) && index > firstMapped) --index;
    while (!isMapped && (isTaken(index) || (index >= firstMapped && index < firstBeyond))) firstFree_ = ++index;
    if (isTaken(index) && !resting_[1].empty()) {
        allResting_.erase(index = resting_[1].front());
        resting_[1].pop_front();
    }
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
        bytes.reset(zeroed(size + 1), std::free);
    }
    if (!bytes) throw Refusal("the simulator cannot allocate {}", bytesText(static_cast<std::int64_t>(size)));

    allocations_.resize(std::max(allocations_.size(), index + 1));
    allocations_[index] = std::make_unique<Allocation>(
        Allocation{{.address = address, .size = size, .bytes = static_cast<char*>(bytes.get())}, bytes});
    return allocations_[index]->region;
}

void GlobalMemory::release(Bits address) {
    const std::size_t index = (address >> windowBits) - firstWindow;
    allocations_.at(index).reset();
    firstFree_ = std::min(firstFree_, index);
}

Memory GlobalMemory::allocateOwned(std::uint64_t size, const std::string& name, bool isMapped, char* borrowed) {
    Region& region = allocate(size, isMapped, borrowed);
    region.name = name;
    const auto owned = static_cast<std::int64_t>(isMapped ? 0 : size);
    ownedBytes_ += owned;
    const auto free = [this, isMapped, owned, address = region.address](char*) {
        release(address);
        ownedBytes_ -= owned;
        if (restsAddresses) rest(address, isMapped);
    };
    return {{std::bit_cast<char*>(region.address), free}, size};
}

void GlobalMemory::rest(Bits address, bool isMapped) {
    auto& queue = resting_[isMapped ? 1 : 0];
    allResting_.insert(queue.emplace_back((address >> windowBits) - firstWindow));
    if (queue.size() <= mostRememberedFrees) return;
    allResting_.erase(queue.front());
    firstFree_ = std::min(firstFree_, queue.front());
    queue.pop_front();
}

void GlobalMemory::check(const LaunchChecks* checks) {
    for (const Bits address : std::exchange(checked_, {}))
        if (Region* region = regionAt(address); region && std::exchange(region->checked, nullptr))
            region->isReadOnly = false;
    for (const CheckedMemory& memory : checks ? std::span(checks->memory) : std::span<const CheckedMemory>()) {
        Region& region = *regionAt(checked_.emplace_back(std::bit_cast<Bits>(memory.start)));
        region.checked = &memory;
        region.isReadOnly = memory.isReadOnly;
    }
}

Texture GlobalMemory::createTexture(const TextureLayout& layout, const char* texels) {
    Bits handle = Bits{0x7e70} << 16; // Unlike any small argument, since snapshots know a texture by its handle
    while (textures.contains(handle)) ++handle;
    textures[handle] = {layout, std::bit_cast<Bits>(texels)};
    ++textureChanges;
    const auto destroy = [this, handle](void*) {
        textures.erase(handle);
        ++textureChanges;
    };
    return {handle, {nullptr, destroy}};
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

std::function<void()> backUp(const std::vector<const Region*>& regions) {
    auto copies = std::make_shared<std::vector<std::pair<char*, std::string>>>();
    for (const Region* region : regions) copies->emplace_back(region->bytes, std::string(region->bytes, region->size));
    return [copies] {
        for (const auto& [place, bytes] : *copies) std::ranges::copy(bytes, place);
    };
}

} // namespace gg::sim
