#pragma once

#include "core/runtime/checks/findings.h"

namespace gg::runtime {

/// The bytes that unfinished work may still use. It finds work that nothing orders, and the host that has not waited.
class QueuedUses {
public:
    struct Use {
        Work work;
        MemoryUse bytes;
        std::shared_ptr<const StreamOrder::Clock> endsAfter; ///< What has ended once it has
    };

    QueuedUses(StreamOrder& order, const CallSites& sites, HostFindings& findings)
        : order_(order), sites_(sites), findings_(findings) {}

    /// The work must be the latest in its stream's order.
    void add(const Work& work, const Allocation& allocation, MemoryUse bytes);
    /// For cudaFreeAsync, which takes its turn in a stream.
    void checkRelease(const Allocation& allocation, int stream, const SourceLine& place);
    void forget(const Allocation& allocation);
    void dropEnded();
    const std::map<const Allocation*, std::vector<Use>>& all() const { return uses_; }

    /// The latest work that the host would race with, or null.
    const Use* ownerOf(const Allocation& allocation, ByteRange bytes, bool hostWrites) const;
    /// Reports the host's access if it races, and returns whether queued work owned any of the bytes.
    bool checkHost(const Allocation& allocation, ByteRange bytes, bool hostWrites,
                   const std::function<std::vector<SourceLine>()>& stackOf);

private:
    /// Returns whether they race.
    bool checkPair(const Use& earlier, const Use& later, const Allocation& allocation);

    StreamOrder& order_;
    const CallSites& sites_;
    HostFindings& findings_;
    std::map<const Allocation*, std::vector<Use>> uses_;
    std::set<const Allocation*> sharedByLoop_;
};

} // namespace gg::runtime
