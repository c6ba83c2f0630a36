#pragma once

#include "core/replay/timeline.h"

namespace gg::steps {

/// Finds the assignment that a thread's variable has its value from.
class VariableIndex {
public:
    VariableIndex(const Script& script, const BlockSteps& block, const Timeline& timeline);

    /// `none` if the variable is never set in this frame.
    Index holderOf(Index frame, int variable) const;
    /// The latest assignment to a byte of the variable, unless its scope has ended since.
    std::optional<Node> assignmentAt(Index holder, int thread, std::int64_t offset, Time time) const;
    /// Whether the variable is computed from its own last value and nothing from memory, and is the same in all of a
    /// warp's lanes, as a loop's counter is.
    bool isCounter(Index holder) const { return habits_[holder].isEven && habits_[holder].counts; }

    bool isSetAfterStart(Index holder) const { return habits_[holder].isSetAfterStart; }

    /// The variables that the code at a spot can name, from the outermost scope inwards.
    std::vector<int> visibleAt(const Spot& spot) const;

private:
    /// The effects on one piece of a holder in one warp.
    struct Effects {
        static constexpr std::size_t chunk = 256;

        std::vector<Index> numbers;
        std::vector<Mask> lanes; ///< Those that each chunk has any effect for. A search skips a chunk without its lane.
    };

    struct Habits {
        bool isEven = true, counts = false, isSetAfterStart = false;
    };

    std::optional<Index> latest(const Effects& effects, int lane, Time time) const;

    const Script& script_;
    const BlockSteps& block_;
    const Timeline& timeline_;
    std::map<std::tuple<Index, int, std::int64_t, std::int64_t>, Effects>
        effects_;                                          ///< By holder, warp, offset and size
    std::map<std::tuple<Index, int, int>, Index> holders_; ///< By frame, scope and variable
    std::vector<Habits> habits_;
    std::vector<std::vector<int>> byScope_;
};

} // namespace gg::steps
