#pragma once

#include "core/runtime/checks/queued_uses.h"

namespace gg::runtime {

/// Protects the pages of pinned and managed memory that queued work owns, and those that are away on the device, so
/// that the host faults when it uses them.
class PageGuard {
public:
    PageGuard(const QueuedUses& uses, const Allocations& allocations) : uses_(uses), allocations_(allocations) {}

    /// Memory may be guarded only once it has been announced. Any thread may ask at any time whether an address may be.
    static void expect(const Allocation& allocation);
    static bool mayGuard(const void* address);

    /// Protects these and what the work owns now, and no more.
    void raise(const std::vector<AwayPages>& away);
    /// The simulator itself is about to use the memory.
    void lower();
    /// The allocation whose protection an address may have met, or null.
    const Allocation* guardedAt(const void* address) const;

    /// These let the host go on, until the guard is raised again.
    void open(const Allocation& allocation, ByteRange bytes);
    void open(const Allocation& allocation) { open(allocation, {0, std::ssize(allocation.bytes)}); }
    /// The host has fetched these. If they are only readable, the device still has a copy.
    void admit(const AwayPages& pages);
    /// The host has used its own bytes of a page. Returns true if the page holds others that are owned, and is to be
    /// closed again after one instruction.
    bool openForOneAccess(const Allocation& allocation, std::int64_t offset);
    void closeAgain();
    /// Between these two, the allocation that holds the address is not protected anew.
    void lend(const char* address) { lent_.insert(address); }
    void takeBack(const char* address) { lent_.erase(lent_.find(address)); }

private:
    void protect(const Allocation& allocation, ByteRange bytes, int access);
    void protectUses(std::initializer_list<ByteRanges MemoryUse::*> planes, int access);
    /// Returns false if the allocation cannot be protected now.
    bool take(const Allocation& allocation);

    const QueuedUses& uses_;
    const Allocations& allocations_;
    std::set<const Allocation*> guarded_;
    std::multiset<const char*> lent_;
    std::vector<std::pair<const Allocation*, ByteRange>> ajar_;
    /// Each takes two signals, so there is a limit. After that such a page stays open.
    std::int64_t stepsLeft_ = 20'000;
};

} // namespace gg::runtime
