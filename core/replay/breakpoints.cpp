#include "core/replay/breakpoints.h"

#include "core/base/error.h"
#include "core/replay/condition.h"

namespace gg::steps {
namespace {

/// Whether `to` lies ahead of `from` when going in that direction.
bool liesAhead(const Position& from, const Position& to, int direction) {
    return direction > 0 ? to > from : to < from;
}

std::optional<Stop> nextWrite(const Replay& replay, const Position& from, int direction, const std::set<Cell>& cells) {
    std::optional<Stop> nearest;
    for (const Cell& cell : cells) {
        if (cell.array >= replay.looks.size()) continue;
        const std::int64_t size = replay.looks[cell.array].elementBytes;
        for (auto offset = cell.index * size; offset < (cell.index + 1) * size;
             offset += replay.memory.pieceBytes(cell.array)) {
            for (const auto& write : replay.memory.writesAt(cell.array, offset)) {
                const Node node = write.node();
                const Position after{replay.timeline.stepOf(node.effect)};
                if (!replay.block.effects[node.effect].reads() && liesAhead(from, after, direction) &&
                    (!nearest || liesAhead(after, nearest->position, direction)))
                    nearest = {after, replay.timeline.threadOf(node), -1, cell};
            }
        }
    }
    return nearest;
}

} // namespace

void checkCondition(const Replay& replay, const SourceLine& line, const std::string& condition) {
    const auto spot =
        std::ranges::find_if(replay.block.spots, [&](const Spot& it) { return SourceLine{it.file, it.line} == line; });
    if (condition.empty()) return;
    if (spot != replay.block.spots.end())
        Condition(replay, *spot, condition);
    else // This block never runs the line, so only the form can be checked.
        Expression(condition, {}, Expression::Index::Refused, [](const std::string&) { return Readable(); });
}

std::optional<Stop> nextBreak(const Replay& replay, const Position& from, const Position& to,
                              const Breakpoints& breakpoints, const std::stop_token& stop) {
    const Timeline& timeline = replay.timeline;
    const int direction = to < from ? -1 : 1;
    auto write = nextWrite(replay, from, direction, breakpoints.writes);
    if (write && liesAhead(to, write->position, direction)) write.reset();
    std::map<Index, Condition> conditions; // By spot
    for (Time step = from.step;
         step >= 0 && step < timeline.length() && !breakpoints.lines.empty() && !stop.stop_requested();
         step += direction) {
        const Position before{step, false};
        if (liesAhead(write ? write->position : to, before, direction)) break;
        const Spot& spot = timeline.spotOf(step);
        const auto breakpoint = breakpoints.lines.find({spot.file, spot.line});
        if (breakpoint == breakpoints.lines.end() || !liesAhead(from, before, direction) ||
            timeline.has(step, Turn::Resumes))
            continue;

        for (const Index number : timeline.turnsOf(step)) {
            const Turn& turn = replay.block.turns[number];
            Mask lanes = turn.lanes;
            if (!breakpoint->second.empty())
                lanes = conditions.try_emplace(turn.spot, replay, replay.block.spots[turn.spot], breakpoint->second)
                            .first->second.holdsFor(turn.warp, lanes, step);
            if (lanes != 0) return Stop{before, turn.warp * laneCount + firstLane(lanes)};
        }
    }
    return write;
}

} // namespace gg::steps
