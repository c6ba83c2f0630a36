#include "core/runtime/checks/page_guard.h"

#include "core/base/numbers.h"

#include <sys/mman.h>

#include <atomic>

namespace gg::runtime {
namespace {

constexpr std::int64_t pageBytes = 4096;

std::int64_t numberOfAddress(const void* address) { return std::bit_cast<std::int64_t>(address); }

std::atomic<std::int64_t> lowestGuardable = INT64_MAX, highestGuardable = 0;

} // namespace

void PageGuard::expect(const Allocation& allocation) {
    const std::int64_t start = numberOfAddress(allocation.bytes.data());
    lowestGuardable = std::min(lowestGuardable.load(), start);
    highestGuardable = std::max(highestGuardable.load(), start + std::ssize(allocation.bytes));
}

bool PageGuard::mayGuard(const void* address) {
    return numberOfAddress(address) >= lowestGuardable && numberOfAddress(address) < highestGuardable;
}

/// Registered memory shares its first and its last page with the rest of the program, so those are left alone.
void PageGuard::protect(const Allocation& allocation, ByteRange bytes, int access) {
    const std::int64_t start = numberOfAddress(allocation.bytes.data());
    std::int64_t begin = (start + bytes.begin) / pageBytes * pageBytes;
    std::int64_t end = roundUp(start + bytes.end, pageBytes);
    if (allocation.isRegistered) {
        begin = std::max(begin, roundUp(start, pageBytes));
        end = std::min(end, (start + std::ssize(allocation.bytes)) / pageBytes * pageBytes);
    }
    if (begin >= end || ::mprotect(std::bit_cast<void*>(begin), end - begin, access) == 0) return;
    // The system limits how finely memory can be split.
    if (bytes.size() < std::ssize(allocation.bytes)) open(allocation);
}

bool PageGuard::take(const Allocation& allocation) {
    const auto lent = lent_.lower_bound(allocation.bytes.data());
    if (!allocation.isOnHost() || (lent != lent_.end() && allocation.roomFrom(*lent) > 0)) return false;
    guarded_.insert(&allocation);
    return true;
}

void PageGuard::protectUses(std::initializer_list<ByteRanges MemoryUse::*> planes, int access) {
    for (const auto& [allocation, uses] : uses_.all()) {
        if (!take(*allocation)) continue;
        ByteRange hull{INT64_MAX, 0};
        for (const auto& use : uses)
            for (const auto plane : planes)
                if (const ByteRanges& bytes = use.bytes.*plane; !bytes.empty())
                    hull = {std::min(hull.begin, bytes.hull().begin), std::max(hull.end, bytes.hull().end)};
        if (hull.end > 0) protect(*allocation, hull, access);
    }
}

void PageGuard::raise(const std::vector<AwayPages>& away) {
    constexpr std::int64_t stepsForEachCall = 16;
    stepsLeft_ += stepsForEachCall;
    lower();
    protectUses({&MemoryUse::read}, PROT_READ);
    for (const auto& [memory, isReadable] : away)
        if (const Allocation& allocation = *allocations_.find(memory.data()); take(allocation))
            protect(allocation, allocation.rangeOf(memory), isReadable ? PROT_READ : PROT_NONE);
    protectUses({&MemoryUse::written, &MemoryUse::updated}, PROT_NONE);
}

void PageGuard::admit(const AwayPages& pages) {
    const Allocation& allocation = *allocations_.find(pages.memory.data());
    protect(allocation, allocation.rangeOf(pages.memory), pages.isReadable ? PROT_READ : PROT_READ | PROT_WRITE);
}

void PageGuard::lower() {
    for (const Allocation* allocation : std::exchange(guarded_, {})) open(*allocation);
    ajar_.clear();
}

const Allocation* PageGuard::guardedAt(const void* address) const {
    const auto found = std::ranges::find_if(guarded_, [&](const Allocation* allocation) {
        const std::int64_t offset = allocation->offsetOf(address);
        const std::int64_t size = std::ssize(allocation->bytes);
        return offset >= 0 && offset < (allocation->isRegistered ? size : roundUp(size, pageBytes));
    });
    return found == guarded_.end() ? nullptr : *found;
}

void PageGuard::open(const Allocation& allocation, ByteRange bytes) {
    protect(allocation, bytes, PROT_READ | PROT_WRITE);
}

bool PageGuard::openForOneAccess(const Allocation& allocation, std::int64_t offset) {
    const std::int64_t begin = offset - (numberOfAddress(allocation.bytes.data()) + offset) % pageBytes;
    const ByteRange page{begin, begin + pageBytes};
    open(allocation, page);
    if (stepsLeft_ == 0 || !uses_.ownerOf(allocation, page, true)) return false;
    --stepsLeft_;
    ajar_.emplace_back(&allocation, page);
    return true;
}

void PageGuard::closeAgain() {
    for (const auto& [allocation, page] : std::exchange(ajar_, {}))
        protect(*allocation, page, uses_.ownerOf(*allocation, page, false) ? PROT_NONE : PROT_READ);
}

} // namespace gg::runtime
