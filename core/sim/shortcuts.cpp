#include "core/sim/shortcuts.h"

#include "core/sim/block.h"

#include <algorithm>
#include <utility>

namespace gg::sim {
namespace {

void runGuarded(const void* state, Warp& warp, Mask active) {
    const Op& op = *static_cast<const Op*>(state);
    if (const Mask lanes = active & warp.predicate(op.guard); lanes != 0) op.act(warp, lanes);
}

void observeStep(const void* state, Warp& warp, Mask active) {
    warp.block.observer->step(warp, static_cast<const Op*>(state)->step, active);
}

/// Drops those of the registers that may be unset for which every way to a read leads through the first write.
void dropSurelySet(Program& program) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> jumps;
    std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> spans; // By word: its first and its last op
    for (std::uint32_t at = 0; const Effect& effect : program.effects) {
        if (effect.kind == Effect::Kind::Branch && effect.operands[0].bits > 1) return; // By a table
        if (effect.kind == Effect::Kind::Branch) jumps.emplace_back(at, effect.target);
        for (const auto* slots : {&effect.reads, &effect.writes})
            for (const Slot slot : *slots) spans.try_emplace(slot.word, at, at).first->second.second = at;
        ++at;
    }
    std::erase_if(program.maybeUnset, [&](Slot slot) {
        auto [first, last] = spans.at(slot.word);
        if (program.ops[first].guard.bits != 0 ||
            std::ranges::count(program.effects[first].reads, slot.word, &Slot::word) > 0)
            return false;
        // A loop that leads back into the span belongs to it, but no jump may enter it from before.
        for (bool hasGrown = true; std::exchange(hasGrown, false);) {
            for (const auto& [from, to] : jumps) {
                if (to <= first || to > last) continue;
                if (from < first) return false;
                hasGrown = hasGrown || from > last;
                last = std::max(last, from);
            }
        }
        return true;
    });
}

} // namespace

Shortcuts::Shortcuts(const Program& program, bool isObserved) : ways_(program.ops.size()) {
    strides_.reserve(2 * program.ops.size()); // The ways point into it.
    for (std::uint32_t at = 0, start = 0; const Op& op : program.ops) {
        const Stride* const next = strides_.data() + strides_.size();
        ways_[at++].first = next;
        if (op.reach == Op::Reach::Control || op.cost.issue > 0 || op.site >= 0) {
            for (; start < at; ++start) ways_[start] = {ways_[start].first, next, at - 1};
            continue;
        }
        if (isObserved && op.step >= 0) strides_.push_back({observeStep, &op, at});
        if (op.guard.bits != 0)
            strides_.push_back({runGuarded, &op, at});
        else if (!std::ranges::binary_search(program.settledOps, at - 1))
            strides_.push_back({op.act.call(), op.act.state(), at});
    }
}

void findSettled(Program& program) {
    dropSurelySet(program);
    std::vector<int> writers(program.words.size());
    for (const Effect& effect : program.effects)
        for (const Slot slot : effect.writes) ++writers[slot.word];
    // These change from block to block, though no op writes them.
    for (const Slot slot : program.maybeUnset) ++writers[slot.word];
    for (const Slot slot : program.blockIndex) ++writers[slot.word];
    ++writers[program.framePointer.word];
    if (!program.warpsWait)
        for (const Slot slot : program.threadIndex) ++writers[slot.word];

    for (std::uint32_t at = program.routines[0].start; at < program.ops.size(); ++at) {
        const Op& op = program.ops[at];
        const Effect& effect = program.effects[at];
        const auto have = [&](const std::vector<Slot>& slots, int count) {
            return std::ranges::all_of(slots, [&](Slot slot) { return writers[slot.word] == count; });
        };
        if (op.reach != Op::Reach::Registers || op.guard.bits != 0 || !have(effect.reads, 0) || !have(effect.writes, 1))
            continue;
        program.settledOps.push_back(at);
        for (const Slot slot : effect.writes) writers[slot.word] = 0;
    }
    for (std::size_t word = 0; word < writers.size(); ++word) program.isSettled[word] = writers[word] == 0;
}

} // namespace gg::sim
