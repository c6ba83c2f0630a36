#pragma once

#include "core/replay/ancestry.h"
#include "core/replay/replay.h"

/// Where a step forwards or back leads.
namespace gg::steps {

/// A step, and whether the block is just about to take it or has just taken it.
struct Position {
    Time step = 0;
    bool hasRun = true;

    Time time() const { return step + (hasRun ? 1 : 0); }
    auto operator<=>(const Position&) const = default;
};

struct SourceLine {
    int file = 0, line = 0;
    auto operator<=>(const SourceLine&) const = default;
};

enum class Gait {
    Line, ///< A call counts as part of its line.
    Call, ///< It goes into calls.
    Pass, ///< To the same line in the next pass of its loop
    Barrier,
    Cursor ///< To a chosen line, before that runs
};

/// After the last step, or before it if it faults, since it then never ends.
Position endOf(const Replay& replay);

/// The next stop, or the one before if `direction` is negative. Where there is none, it is the end or the start.
Position nextPosition(const Replay& replay, const Position& from, Gait gait, int direction,
                      const SourceLine& cursor = {});

/// Somewhere that the page is sent to.
struct Stop {
    Position position;
    int thread = 0;
    int otherThread = -1;     ///< The other one of a race, if it is in this block
    std::optional<Cell> cell; ///< The element that is at stake
};

/// The moment before a fault or a hazard of this block.
std::optional<Stop> stopFor(const Replay& replay, const Finding& finding);

} // namespace gg::steps
