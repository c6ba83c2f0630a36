#pragma once

#include "core/runtime/checks/findings.h"

namespace gg::runtime {

/// A reading of one of the host's clocks.
struct ClockReading {
    std::vector<SourceLine> stack;
    std::int64_t queuedBefore = 0; ///< How much work had been queued by then
};

/// The work was queued between the two readings, and the host has not waited for it.
Finding timerFinding(const ClockReading& start, const ClockReading& stop, const Work& work, const CallSites& sites);
/// The host has got the time up to an event, which was recorded after work that it has not waited for.
Finding earlyTimeFinding(const CallSite& asked, const SourceLine& recorded, const CallSites& sites);

Finding pendingOutputFinding(const Work& launch, const CallSites& sites);
/// One for each line whose allocations are not all freed.
std::vector<Finding> leakFindings(const Allocations& allocations, const AllocationFilter& isProgramsToFree,
                                  const CallSites& sites);

} // namespace gg::runtime
