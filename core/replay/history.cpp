#include "core/replay/history.h"

#include "core/base/text.h"
#include "core/replay/values.h"

#include <numeric>
#include <set>
#include <unordered_map>

namespace gg::steps {
namespace {

constexpr std::size_t mostWrites = 1 << 17;
constexpr std::size_t mostSourcesDrawn = 40, mostSourcesSearched = 160;

} // namespace

History::History(const Replay& replay) : replay_(replay), rowOfEffect_(replay.block.effects.size(), none) {
    addInputRows();
    addWrittenRows();
    for (Index number = 0; const Row& row : rows) rowsOf_[row.subject].push_back(number++);
    layOutColumns();
    findSources();
}

/// Those that a shuffle takes its values from, and those that bring a shuffle's result back into such a variable.
std::vector<bool> History::findShownAssignments() const {
    const BlockSteps& block = replay_.block;
    const auto sourcesOfEffect = [&](Index number) {
        const Index first = block.effects[number].firstLink + block.effects[number].choosers;
        return std::span(block.links).subspan(first, block.endOfLinks(number) - first);
    };
    std::vector<bool> isShown(block.effects.size());
    std::vector<bool> isShuffled(block.holders.size());
    for (Index number = 0; number < block.effects.size(); ++number) {
        if (block.effects[number].kind != Effect::Kind::Exchange) continue;
        for (const Link& link : sourcesOfEffect(number)) {
            const Effect& offered = block.effects[link.effect];
            if (offered.kind != Effect::Kind::Assign) continue;
            const ThreadVariable& variable = replay_.script.variables[block.holders[offered.target].variable];
            if (replay_.type(variable.type).kind == Type::Kind::Number && replay_.timeline.stepOf(link.effect) > 0)
                isShown[link.effect] = isShuffled[offered.target] = true;
        }
    }

    std::vector<bool> followsShuffle(block.effects.size());
    for (Index number = 0; number < block.effects.size(); ++number) {
        const Effect& effect = block.effects[number];
        const bool follows = std::ranges::any_of(sourcesOfEffect(number),
                                                 [&](const Link& link) -> bool { return followsShuffle[link.effect]; });
        if (follows && effect.kind == Effect::Kind::Assign && isShuffled[effect.target]) isShown[number] = true;
        followsShuffle[number] = effect.kind == Effect::Kind::Exchange || (follows && !isShown[number]);
    }
    return isShown;
}

void History::addInputRows() {
    for (Index array = 0; array < replay_.looks.size(); ++array)
        if (replay_.memory.isInput(array) && replay_.stage.arrays[array].space != Array::Space::Heap)
            rows.push_back({.subject = {false, array}, .isInput = true, .firstStep = -1, .lastStep = -1});
}

std::int64_t History::indexOf(Node node) const {
    const Location place = replay_.locationOf(node);
    return place.kind == Location::Kind::Variable ? place.thread
                                                  : place.offset / replay_.looks[place.target].elementBytes;
}

void History::addWrittenRows() {
    /// The rows that a subject has between two barriers.
    struct Levels {
        std::vector<Index> rows;
        std::unordered_map<std::int64_t, std::size_t> usedAt; ///< For each byte or thread, how many of them it is in
        std::map<int, std::size_t> ofWarp;                    ///< The latest that each warp has written to
    };

    const BlockSteps& block = replay_.block;
    const auto isShown = findShownAssignments();
    std::map<Subject, Levels> open;
    std::size_t writes = 0;
    for (Time step = 0; step < replay_.timeline.length() && !isCut; ++step) {
        replay_.timeline.forEachEffect(step, [&](Index number) {
            const Effect& effect = block.effects[number];
            const bool isStore =
                effect.kind == Effect::Kind::Store && replay_.stage.arrays[effect.target].space != Array::Space::Heap;
            if ((!isStore && !isShown[number]) || effect.lanes == 0) return;

            Levels& levels = open[{!isStore, effect.target}];
            const auto keyOf = [&](int lane) -> std::int64_t {
                return isStore ? block.placeOf(effect, lane) : replay_.timeline.threadOf({number, lane});
            };
            std::size_t& level = levels.ofWarp[replay_.timeline.turnOf(number).warp];
            // Atomics add up in one row, however often they meet.
            if (number == 0 || block.effects[number - 1].kind != Effect::Kind::Fetch)
                forEachLane(effect.lanes, [&](int lane) { level = std::max(level, levels.usedAt[keyOf(lane)]); });
            if (level == levels.rows.size()) {
                levels.rows.push_back(rows.size());
                rows.push_back({.subject = {!isStore, effect.target}, .firstStep = step});
            }

            Row& row = rows[rowOfEffect_[number] = levels.rows[level]];
            row.lastStep = step;
            forEachLane(effect.lanes, [&](int lane) {
                levels.usedAt[keyOf(lane)] = level + 1;
                row.writes.push_back({{number, lane}});
                ++writes;
            });
        });
        if (replay_.timeline.endsRound(step)) open.clear();
        isCut = writes > mostWrites && step + 1 < replay_.timeline.length();
    }
}

void History::layOutColumns() {
    for (const auto& [subject, own] : rowsOf_) {
        auto& indices = columns_[subject];
        if (subject.isVariable || replay_.stage.arrays[subject.target].space == Array::Space::Shared) {
            std::int64_t last = 0;
            for (const Index row : own)
                for (const Write& write : rows[row].writes) last = std::max(last, indexOf(write.node));
            indices.resize(last + 1);
            std::iota(indices.begin(), indices.end(), 0);
        } else {
            indices = replay_.memory.used(subject.target);
        }

        Index span = 1;
        for (const Index number : own) {
            auto& writes = rows[number].writes;
            for (Write& write : writes)
                write.column = std::ranges::lower_bound(indices, indexOf(write.node)) - indices.begin();
            std::ranges::stable_sort(writes, {}, &Write::column);
            span = std::max<Index>(span,
                                   writes.empty() ? indices.size() : writes.back().column - writes.front().column + 1);
        }
        // Where the rounds take turns at the two halves of an array, each row shows only its half.
        const bool hasHalves =
            2 * span == indices.size() && std::ranges::all_of(own, [&](Index number) {
                return rows[number].writes.front().column / span == rows[number].writes.back().column / span;
            });
        for (Index above = none; const Index number : own) {
            Row& row = rows[number];
            row.columns = hasHalves ? span : indices.size();
            row.firstColumn = hasHalves ? row.writes.front().column / span * span : 0;
            if (above != none && rows[above].firstColumn == row.firstColumn) row.above = above;
            above = number;
        }
    }
}

void History::findSources() {
    for (Index number = 0; number < rows.size(); ++number)
        for (Write& write : rows[number].writes) write.sources = sourcesOf(write.node, number);
}

/// Goes back through the thread's variables, as far as values that have a place in the table.
std::vector<History::Place> History::sourcesOf(Node node, Index row) const {
    const BlockSteps& block = replay_.block;
    std::vector<Node> reached = steps::sourcesOf(block, node);
    std::vector<Place> places;
    for (std::size_t k = 0; k < reached.size(); ++k) {
        if (reached.size() > mostSourcesSearched) return {};
        const Node source = reached[k];
        const Effect& effect = block.effects[source.effect];
        std::optional<Place> place;
        if (effect.reads()) {
            place = placeOf({false, effect.target}, indexOf(source), row, replay_.timeline.stepOf(source.effect));
        } else if (rowOfEffect_[source.effect] != none) {
            place = placeOf({true, effect.target}, indexOf(source), row, rows[row].firstStep);
        } else {
            for (const Node next : steps::sourcesOf(block, source))
                if (std::ranges::find(reached, next) == reached.end()) reached.push_back(next);
        }
        if (place && std::ranges::find(places, *place) == places.end()) places.push_back(*place);
    }
    return places.size() > mostSourcesDrawn ? std::vector<Place>() : places;
}

/// The lowest row above `row` that shows the element as it was when it was read.
std::optional<History::Place> History::placeOf(const Subject& subject, std::int64_t index, Index row,
                                               Time readAt) const {
    const auto own = rowsOf_.find(subject);
    if (own == rowsOf_.end()) return std::nullopt;
    const auto& indices = columns_.at(subject);
    const auto column = static_cast<Index>(std::ranges::lower_bound(indices, index) - indices.begin());
    const auto isEarlier = [&](Index number) { return number < row && rows[number].firstStep <= readAt; };
    for (auto at = std::ranges::partition_point(own->second, isEarlier); at != own->second.begin();) {
        const Row& candidate = rows[*--at];
        const auto writes = std::ranges::equal_range(candidate.writes, column, {}, &Write::column);
        const bool isWrittenLater = !writes.empty() && replay_.timeline.stepOf(writes.front().node.effect) > readAt;
        if (column - candidate.firstColumn < candidate.columns && !isWrittenLater) return Place{*at, column};
    }
    return std::nullopt;
}

std::string History::countersOf(const Row& row) const {
    if (row.isInput) return "";
    const Spot& spot = replay_.timeline.spotOf(row.firstStep);
    const int thread = replay_.timeline.firstThreadOf(row.firstStep);
    if (replay_.timeline.arrivals(spot.file, spot.line, thread / laneCount).size() < 2) return "";
    std::vector<std::string> counters;
    for (const int variable : replay_.variables.visibleAt(spot)) {
        const Index holder = replay_.variables.holderOf(spot.frame, variable);
        const Type& type = replay_.type(replay_.script.variables[variable].type);
        if (holder == none || !replay_.variables.isCounter(holder) || type.kind != Type::Kind::Number ||
            isReal(type.element) || row.subject == Subject{true, holder})
            continue;
        const Value value = valueOf(replay_, replay_.locationOf(variable, spot.frame, thread),
                                    {"", replay_.script.variables[variable].type}, row.firstStep);
        std::string text = value.isKnown() ? textOf(replay_, value) : "";
        // A loop on one line sets its counter in the step of its first pass.
        replay_.timeline.forEachEffect(row.firstStep, [&](Index effect) {
            const Effect& it = replay_.block.effects[effect];
            if (text.empty() && it.kind == Effect::Kind::Assign && it.target == holder)
                text = textOf(replay_, Node{effect, firstLane(it.lanes)});
        });
        if (!text.empty()) counters.push_back(replay_.script.variables[variable].name + " = " + text);
    }
    return join(counters);
}

} // namespace gg::steps
