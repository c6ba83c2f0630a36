#include "core/sim/memory.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gg::sim {

namespace {

/// The system hands out large zeroed memory only as it is used.
template <class T> std::shared_ptr<T[]> zeroed(std::size_t count) {
    std::shared_ptr<T[]> memory(static_cast<T*>(std::calloc(count, sizeof(T))), std::free);
    if (!memory)
        throw Refusal("the simulator cannot allocate {}", bytesText(static_cast<std::int64_t>(count * sizeof(T))));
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
        bytes.reset(std::calloc(size + 1, 1), std::free);
    }
    if (!bytes) throw Refusal("the simulator cannot allocate {}", bytesText(static_cast<std::int64_t>(size)));

    auto claims = zeroed<Claim>(size / sectorBytes + 1);
    allocations_.resize(std::max(allocations_.size(), index + 1));
    auto& allocation = allocations_[index] = std::make_unique<Allocation>();
    allocation->bytes = bytes;
    allocation->claims = std::move(claims);
    bytes_ += static_cast<std::int64_t>(size);
    if (isMapped) mappedBytes_ += static_cast<std::int64_t>(size);
    allocation->claimedStretches.resize(size / sectorBytes / Region::stretchSectors + 1);
    return allocation->region = {.address = address,
                                 .size = size,
                                 .bytes = static_cast<char*>(bytes.get()),
                                 .claims = allocation->claims.get(),
                                 .claimedStretches = allocation->claimedStretches.data()};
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
    const auto free = [this, isMapped, address = region.address](char*) {
        release(address);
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

void GlobalMemory::stopChecking() {
    for (const auto& allocation : allocations_) {
        if (!allocation || !std::exchange(allocation->region.checked, nullptr)) continue;
        allocation->region.isReadOnly = false;
        allocation->region.narrowMarks = nullptr;
    }
}

void GlobalMemory::check(const LaunchChecks* checks, bool hasNarrowAccesses) {
    stopChecking();
    for (const CheckedMemory& memory : checks ? std::span(checks->memory) : std::span<const CheckedMemory>()) {
        Allocation& allocation = *allocations_.at((std::bit_cast<Bits>(memory.start) >> windowBits) - firstWindow);
        Region& region = allocation.region;
        region.checked = &memory;
        region.isReadOnly = memory.isReadOnly;
        if (hasNarrowAccesses && !allocation.narrowMarks)
            allocation.narrowMarks = zeroed<char>(region.size + sectorBytes);
        if (hasNarrowAccesses) region.narrowMarks = allocation.narrowMarks.get();
    }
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
        if (!allocation) continue;
        const Region& region = allocation->region;
        std::int64_t used = 0;
        std::int64_t read = 0;
        std::int64_t written = 0;
        region.forEachClaimed([&](std::int64_t sector) {
            const Claim claim = std::exchange(region.claims[sector], {});
            ++used;
            read += claim.read != 0 ? 1 : 0;
            written += claim.written != 0 ? 1 : 0;
            if (std::bit_cast<Bits>(region.bytes) == region.address) {
                const Bits page = region.address + sector * sectorBytes / managedPageBytes * managedPageBytes;
                if (footprint.pages.empty() || footprint.pages.back().address != page)
                    footprint.pages.push_back({page});
                footprint.pages.back().isWritten |= claim.written != 0;
            }
            if (region.narrowMarks) std::memset(region.narrowMarks + sectorBytes * sector, 0, sectorBytes);
        });
        std::ranges::fill(allocation->claimedStretches, 0);
        const auto sectors = static_cast<std::int64_t>(region.size / sectorBytes + 1);
        footprint.sectors += std::min(sectors, scale * used);
        footprint.read += std::min(sectors, scale * read);
        footprint.written += std::min(sectors, scale * written);
    }
    return footprint;
}

} // namespace gg::sim
