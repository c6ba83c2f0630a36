#include "app/figures/steps/seen.h"

namespace gg {
namespace {

bool isOutputOf(const Stepped& stepped, steps::Index array) {
    const steps::Replay& replay = stepped.block->replay;
    const steps::Outcome* outcome = stepped.outcomeOf(array);
    const bool isWrittenElsewhere = outcome ? !outcome->writers.empty() : replay.stage.arrays[array].mayBeWritten;
    return !replay.memory.isInput(array) && (replay.memory.isWritten(array) || isWrittenElsewhere);
}

} // namespace

Seen seenAt(const Stepped& stepped, const steps::Cell& cell, const steps::Part& part, steps::Time time) {
    const steps::Replay& replay = stepped.block->replay;
    const steps::Location location = elementAt(replay, cell.array, cell.index).location;
    Seen seen{Seen::By::Nobody, valueOf(replay, location, part, time)};
    const steps::Outcome* outcome = stepped.outcomeOf(cell.array);
    const bool isOutput = isOutputOf(stepped, cell.array);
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

Magnitudes::Magnitudes(const Stepped& stepped, steps::Index array, steps::Time time)
    : stepped_(stepped), array_(array), time_(time),
      part_(partAt(stepped.block->replay.script, stepped.block->replay.looks[array].type, 0)),
      element_(stepped.block->replay.type(part_.type).element), isOutput_(isOutputOf(stepped, array)) {
    const steps::Replay& replay = stepped.block->replay;
    const steps::Array& declared = replay.stage.arrays[array];
    if (declared.space != steps::Array::Space::Buffer || declared.before.empty() ||
        replay.looks[array].elementBytes != sizeOf(element_))
        return;
    const auto& used = replay.memory.used(array);
    const bool changes = !replay.memory.writes(array).empty() && !used.empty();
    firstChanged_ = changes ? used.front() : 0;
    lastChanged_ = changes ? used.back() : -1;
}

std::pair<Seen::By, double> Magnitudes::at(std::int64_t index) const {
    const steps::Replay& replay = stepped_.block->replay;
    if (index >= firstChanged_ && index <= lastChanged_) {
        const Seen seen = seenAt(stepped_, {array_, index}, part_, time_);
        return {seen.by, realOf(numberOf(replay.script, seen.value))};
    }
    const std::int64_t offset = index * sizeOf(element_);
    if (!isOutput_) return {Seen::By::Launch, realOf(numberAt(element_, &replay.stage.arrays[array_].before[offset]))};
    const steps::Outcome* outcome = stepped_.outcomeOf(array_);
    if (!outcome || outcome->after.empty() || replay.block.block == 0 ||
        outcome->writerOf(offset) >= replay.block.block)
        return {Seen::By::Nobody, 0};
    return {Seen::By::OtherBlock, realOf(numberAt(element_, &outcome->after[offset]))};
}

} // namespace gg
