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
    struct Sample {
        Total inPtx, inMachine;
        bool isEven = true; ///< Whether all its requests cost the machine the same
    };

    Rule ruleOf(int number) const;
    Sample sampleOf(const Total& total, Rule rule, int bytes) const;

    const MachineOutline& outline_;
    const Detail& detail_;
    /// For each site that needs them, its events. One stands for so many in a row that cost the same.
    std::vector<std::vector<std::pair<const Event*, int>>> events_;
};

/// The places of a request's lanes once it has the given width.
Lanes<Bits> widenedPlaces(const Detail& detail, const Event& event, int bytes);

} // namespace gg
