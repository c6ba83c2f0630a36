#include "core/replay/variable_index.h"

namespace gg::steps {

VariableIndex::VariableIndex(const Script& script, const BlockSteps& block, const Timeline& timeline)
    : script_(script), block_(block), timeline_(timeline), habits_(block.holders.size()),
      byScope_(script.scopes.size()) {
    for (Index number = 0; const Holder& holder : block.holders)
        holders_[{holder.frame, holder.scope, holder.variable}] = number++;
    for (int number = 0; const ThreadVariable& variable : script.variables)
        byScope_[variable.scope].push_back(number++);
    for (auto& variables : byScope_)
        std::ranges::stable_sort(variables, {}, [&](int it) { return script.variables[it].line; });

    for (Index number = 0; number < block.effects.size(); ++number) {
        const Effect& effect = block.effects[number];
        if (effect.kind != Effect::Kind::Assign && effect.kind != Effect::Kind::Leave) continue;
        const std::int64_t bytes = effect.kind == Effect::Kind::Assign ? sizeOf(effect.element) : 0;
        auto& [numbers, lanes] = effects_[{effect.target, timeline.turnOf(number).warp, effect.place, bytes}];
        if (numbers.size() % Effects::chunk == 0) lanes.push_back(0);
        numbers.push_back(number);
        lanes.back() |= effect.lanes;

        Habits& habits = habits_[effect.target];
        habits.isEven = habits.isEven && effect.valuePattern == 0;
        habits.isSetAfterStart = timeline.stepOf(number) > 0 || habits.isSetAfterStart;
        for (Index link = effect.firstLink; link < block.endOfLinks(number); ++link) {
            const Effect& source = block.effects[block.links[link].effect];
            habits.isEven = habits.isEven && source.kind == Effect::Kind::Assign;
            habits.counts = habits.counts || source.target == effect.target;
        }
    }
}

Index VariableIndex::holderOf(Index frame, int variable) const {
    const auto found = holders_.find({frame, script_.variables[variable].scope, variable});
    return found == holders_.end() ? none : found->second;
}

std::optional<Index> VariableIndex::latest(const Effects& effects, int lane, Time time) const {
    const auto& numbers = effects.numbers;
    auto at = std::ranges::partition_point(numbers, [&](Index effect) { return timeline_.stepOf(effect) < time; }) -
              numbers.begin();
    while (at-- > 0) {
        if (!hasLane(effects.lanes[at / Effects::chunk], lane))
            at -= at % static_cast<std::ptrdiff_t>(Effects::chunk);
        else if (hasLane(block_.effects[numbers[at]].lanes, lane))
            return numbers[at];
    }
    return std::nullopt;
}

std::optional<Node> VariableIndex::assignmentAt(Index holder, int thread, std::int64_t offset, Time time) const {
    constexpr std::int64_t widest = 8;
    if (holder == none) return std::nullopt;
    const auto [warp, lane] = std::div(thread, laneCount);
    std::optional<Index> assignment;
    const auto end = effects_.lower_bound({holder, warp, offset + 1, 0});
    for (auto at = effects_.lower_bound({holder, warp, offset - widest + 1, 0}); at != end; ++at)
        if (std::get<2>(at->first) + std::get<3>(at->first) > offset)
            assignment = std::max(assignment, latest(at->second, lane, time));
    if (!assignment) return std::nullopt;

    if (const auto scope = holders_.find({block_.holders[holder].frame, block_.holders[holder].scope, -1});
        scope != holders_.end())
        if (const auto leaves = effects_.find({scope->second, warp, 0, 0});
            leaves != effects_.end() && latest(leaves->second, lane, time) > assignment)
            return std::nullopt;
    return Node{*assignment, lane};
}

std::vector<int> VariableIndex::visibleAt(const Spot& spot) const {
    std::vector<int> visible;
    for (int scope = spot.scope; scope >= 0;
         scope = script_.scopes[scope].function.empty() ? script_.scopes[scope].parent : -1) {
        std::vector<int> own;
        for (const int number : byScope_[scope]) {
            const ThreadVariable& variable = script_.variables[number];
            const auto hides = [&](int inner) { return script_.variables[inner].name == variable.name; };
            if ((variable.isParameter || variable.line <= spot.line) && std::ranges::none_of(visible, hides))
                own.push_back(number);
        }
        visible.insert(visible.begin(), own.begin(), own.end());
    }
    return visible;
}

} // namespace gg::steps
