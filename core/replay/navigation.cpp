#include "core/replay/navigation.h"

namespace gg::steps {
namespace {

std::optional<Time> firstStepWhere(const Timeline& timeline, Time from, int direction, const auto& holds) {
    for (Time step = from; step >= 0 && step < timeline.length(); step += direction)
        if (holds(step)) return step;
    return std::nullopt;
}

/// Whether the step's line has been run to its end, with all the calls that it makes.
bool finishesLine(const Timeline& timeline, Time step) {
    if (step == 0 || step + 1 == timeline.length()) return true;
    const Spot& own = timeline.spotOf(step);
    const Spot& next = timeline.spotOf(step + 1);
    const bool goesOn = timeline.has(step + 1, Turn::Resumes) && next.line == own.line && next.depth == own.depth &&
                        !timeline.endsRound(step);
    return next.depth <= own.depth && !goesOn;
}

/// Calls `visit` with each load and store that a thread makes on a line of the kernel's file, until it returns true.
void forEachAccess(const Replay& replay, int thread, int line, const auto& visit) {
    const BlockSteps& block = replay.block;
    for (Index number = 0; number < block.effects.size(); ++number) {
        const Turn& turn = replay.timeline.turnOf(number);
        // The optimized code counts a header's lines as the line that called it.
        const bool isThere = block.spots[turn.spot].line == line || block.spots[turn.spot].file != 0;
        if (block.effects[number].isOfMemory() && turn.warp == thread / laneCount && isThere &&
            hasLane(block.effects[number].lanes, thread % laneCount) && visit(Node{number, thread % laneCount}))
            return;
    }
}

Stop stopBefore(const Replay& replay, Node access) {
    const Location place = replay.locationOf(access);
    return {{replay.timeline.stepOf(access.effect), false},
            place.thread,
            -1,
            Cell{place.target, place.offset / replay.looks[place.target].elementBytes}};
}

std::optional<Stop> stopForRace(const Replay& replay, const Race& race, bool isShared) {
    const auto accessesOf = [&](const Race::Side& side) {
        std::vector<Node> found;
        forEachAccess(replay, side.thread, side.line, [&](Node node) {
            const Location place = replay.locationOf(node);
            const bool isNear =
                std::abs(place.offset - race.offset) < sizeOf(replay.block.effects[node.effect].element);
            if (isNear && (replay.stage.arrays[place.target].space == Array::Space::Shared) == isShared)
                found.push_back(node);
            return false;
        });
        return found;
    };
    const auto later = accessesOf(race.later);
    const auto& effects = replay.block.effects;
    if (race.earlier.block != race.later.block) {
        // Of the arrays that the line uses at this offset, the race is in one that is written.
        const auto racing = std::ranges::find_if(
            later, [&](Node it) { return !replay.memory.writesAt(effects[it.effect].target, race.offset).empty(); });
        if (racing != later.end()) return stopBefore(replay, *racing);
        return later.empty() ? std::nullopt : std::optional(stopBefore(replay, later.front()));
    }

    const auto earlier = accessesOf(race.earlier);
    const auto roundOf = [&](Node node) { return replay.timeline.turnOf(node.effect).round; };
    for (const Node second : later) {
        for (const Node first : std::ranges::equal_range(earlier, roundOf(second), {}, roundOf)) {
            const Effect& a = effects[first.effect];
            const Effect& b = effects[second.effect];
            if (first > second || a.target != b.target || (a.reads() && b.reads())) continue;
            Stop stop = stopBefore(replay, second);
            stop.otherThread = race.earlier.thread;
            return stop;
        }
    }
    return std::nullopt;
}

} // namespace

Position endOf(const Replay& replay) { return {replay.timeline.length() - 1, !replay.block.fault}; }

Position nextPosition(const Replay& replay, const Position& from, Gait gait, int direction, const SourceLine& cursor) {
    const Timeline& timeline = replay.timeline;
    const Spot& here = timeline.spotOf(from.step);
    const bool stopsBefore = gait == Gait::Cursor;
    // The step that the block stands at is itself a stop, if the block is on its other side.
    const bool counts = direction > 0 ? !from.hasRun && !stopsBefore : from.hasRun && stopsBefore;
    const auto find = [&](const auto& holds) {
        return firstStepWhere(timeline, from.step + (counts ? 0 : direction), direction, holds);
    };

    std::optional<Time> found;
    switch (gait) {
    case Gait::Line:
        found =
            find([&](Time step) { return timeline.spotOf(step).depth <= here.depth && finishesLine(timeline, step); });
        break;
    case Gait::Call: found = find([](Time) { return true; }); break;
    case Gait::Pass:
        found = find([&](Time step) {
            const Spot& spot = timeline.spotOf(step);
            return std::tie(spot.frame, spot.file, spot.line) == std::tie(here.frame, here.file, here.line) &&
                   finishesLine(timeline, step);
        });
        if (!found) found = find([&](Time step) { return timeline.has(step, Turn::Loops); });
        break;
    case Gait::Barrier: found = find([&](Time step) { return timeline.endsRound(step); }); break;
    case Gait::Cursor:
        found = find([&](Time step) {
            const Spot& spot = timeline.spotOf(step);
            return SourceLine{spot.file, spot.line} == cursor && !timeline.has(step, Turn::Resumes);
        });
        break;
    }
    if (!found) return direction > 0 ? endOf(replay) : Position();
    return std::min(Position{*found, !stopsBefore}, endOf(replay));
}

std::optional<Stop> stopFor(const Replay& replay, const Finding& finding) {
    const Timeline& timeline = replay.timeline;
    if (severityOf(finding.kind) == Severity::Fault) {
        if (!replay.block.fault) return std::nullopt;
        return Stop{{timeline.length() - 1, false}, std::max(replay.block.fault->thread, 0)};
    }
    const auto isThread = [&](int thread) { return thread >= 0 && thread < replay.threadCount(); };
    if (!isThread(finding.thread)) return std::nullopt;

    std::optional<Stop> stop;
    if (finding.race && isThread(finding.race->earlier.thread) && isThread(finding.race->later.thread)) {
        stop = stopForRace(replay, *finding.race, finding.kind == FindingKind::SharedRace);
    } else if (finding.kind == FindingKind::UninitializedShared) {
        forEachAccess(replay, finding.thread, finding.line, [&](Node node) {
            const Location place = replay.locationOf(node);
            if (replay.block.effects[node.effect].reads() &&
                replay.stage.arrays[place.target].space == Array::Space::Shared &&
                !replay.memory.writeFoundBy(node, place.offset))
                stop = stopBefore(replay, node);
            return stop.has_value();
        });
    }
    if (stop) return stop;

    for (const Index turn : timeline.arrivals(0, finding.line, finding.thread / laneCount))
        if (hasLane(replay.block.turns[turn].lanes, finding.thread % laneCount))
            return Stop{{timeline.stepOfTurn(turn), false}, finding.thread};
    return std::nullopt;
}

} // namespace gg::steps
