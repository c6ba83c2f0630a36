#pragma once

#include "core/device/streams.h"

namespace gg::runtime {

/// Shares the effort of following lanes for races among a program's launches, so that it takes no longer than the rest
/// of the run. It counts lanes' accesses and not time, so a run repeats exactly.
class RaceBudget {
public:
    std::int64_t allowance(const KernelCall& call) {
        constexpr std::int64_t leastAllowance = 1 << 15;
        const bool isNew = seen_.insert(call.name()).second;
        return std::max(leastAllowance, isNew ? left_ : left_ / 8);
    }

    void settle(const LaunchOutcome& outcome) {
        constexpr std::int64_t instructionsForEachLane = 16;
        left_ =
            std::max<std::int64_t>(0, left_ - outcome.report.followed) + outcome.instructions / instructionsForEachLane;
    }

private:
    std::int64_t left_ = 20'000'000;
    std::set<std::string> seen_;
};

} // namespace gg::runtime
