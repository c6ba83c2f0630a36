#pragma once

#include "core/machine/outline.h"

namespace gg {

/// What one of the PTX's totals of accesses would cost if each of its requests ran as one machine instruction.
struct MachineCost {
    Total total;
    bool isExact = true; ///< If not, it is scaled up from detailed blocks that are not like all the others.
};

/// Works out costs that differ from the PTX's from the events of the detailed blocks.
class MachineCosts {
public:
    MachineCosts(const MachineOutline& outline, const Detail& detail);

    /// `number` is one of the machine instructions that carry out the total's site.
    MachineCost of(const Total& total, int number) const;

private:
    enum class Rule {
        AsInPtx,
        OtherWidth,
        OneLane,   ///< ptxas combines the lanes' values, and lets one of them do the atomic.
        LanesQueue ///< Lanes that update one address take turns.
    };
    /// An event that stands for so many in a row that cost the same.
    struct Repeated {
        const Event* event = nullptr;
        std::int64_t times = 0;
        bool isInner = false; ///< Whether its block is neither the first nor the last, which are often unlike the rest
    };
    struct Sample {
        Total inPtx, inMachine;
        bool isEven = true; ///< Whether all its requests cost the machine the same
    };

    Rule ruleOf(int number) const;
    Sample sampleOf(const Total& total, Rule rule, int bytes, bool isOfInnerBlocks) const;

    const MachineOutline& outline_;
    const Detail& detail_;
    std::vector<std::vector<Repeated>> events_; ///< For each site that needs them
};

/// The places of a request's lanes once it has the given width.
Lanes<Bits> widenedPlaces(const Detail& detail, const Event& event, int bytes);

} // namespace gg
