#pragma once

#include "core/sim/tracing/flow_table.h"
#include "core/sim/tracing/journal.h"

namespace gg::sim {

/// Follows one warp's lanes from line to line and into calls, and begins a turn whenever they come to a line anew.
class LineFollower {
public:
    LineFollower(Journal& journal, const steps::Script& script, int warp)
        : journal_(journal), script_(script), warp_(warp) {}

    /// A frame, with the number of the user's functions that its callers hold open.
    struct Within {
        steps::Index frame = 0;
        int depth = 0;
    };

    /// The lanes are about to run an op that has a line.
    void arrive(Mask lanes, std::uint32_t pc, const steps::InstructionPlace& place, const Within& within);
    /// The lanes go back from the branch at `pc` to the op at `top`.
    void loop(Mask lanes, std::uint32_t pc, std::uint32_t top, const steps::InstructionPlace& place,
              const Within& within);

    int depthOf(const steps::InstructionPlace& place, const Within& within) const;

private:
    /// A line that a lane has begun and not finished. It has one for each open function.
    struct Visit {
        steps::Index spot = 0;
        std::uint32_t pc = 0;
        bool isOver = false; ///< Whether a loop within the line has come round
    };

    bool isSameLine(const steps::Spot& first, const steps::Spot& second) const;
    void returnTo(Mask lanes, const steps::Spot& now);
    void leaveScopes(Mask lanes, steps::Index from, const steps::Spot& to);

    Journal& journal_;
    const steps::Script& script_;
    int warp_;
    Lanes<std::vector<Visit>> visits_;
    steps::Spot latest_; ///< Nearly every op is on the line of the one before, and then nothing is to be done.
    Mask latestLanes_ = 0;
    std::uint32_t loopPc_ = 0; ///< Of the branch back that the warp has just taken, or 0
};

} // namespace gg::sim
