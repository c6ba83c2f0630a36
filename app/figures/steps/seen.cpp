#include "app/figures/steps/seen.h"

namespace gg {

Seen seenAt(const Stepped& stepped, const steps::Cell& cell, const steps::Part& part, steps::Time time) {
    const steps::Replay& replay = stepped.block->replay;
    const steps::Location location = elementAt(replay, cell.array, cell.index).location;
    Seen seen{Seen::By::Nobody, valueOf(replay, location, part, time)};
    const steps::Outcome* outcome = stepped.outcomeOf(cell.array);
    const bool isOutput = !replay.memory.isInput(cell.array) &&
                          (replay.memory.isWritten(cell.array) ||
                           (outcome ? !outcome->writers.empty() : replay.stage.arrays[cell.array].mayBeWritten));
    if (seen.value.writer) {
        seen.by = Seen::By::Block;
    } else if (!isOutput && seen.value.isKnown()) {
        seen.by = Seen::By::Launch;
    } else if (isOutput && outcome && !outcome->after.empty() &&
               outcome->writerOf(location.offset) < replay.block.block) {
        seen = {Seen::By::OtherBlock, {{steps::Reading::State::Known}, part.type}};
        outcome->after.copy(reinterpret_cast<char*>(&seen.value.bits),
                            std::min<std::int64_t>(replay.type(part.type).bytes, 8), location.offset);
    }
    return seen;
}

} // namespace gg
