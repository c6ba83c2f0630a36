#include "core/sim/tracing/line_follower.h"

namespace gg::sim {

int LineFollower::depthOf(const steps::InstructionPlace& place, const Within& within) const {
    int inlined = 0;
    for (int scope = place.scope; scope >= 0; scope = script_.scopes[scope].parent)
        inlined += !script_.scopes[scope].function.empty() && script_.scopes[scope].parent >= 0 ? 1 : 0;
    return within.depth + inlined;
}

bool LineFollower::isSameLine(const steps::Spot& first, const steps::Spot& second) const {
    return first.frame == second.frame && first.file == second.file && first.line == second.line &&
           (first.scope == second.scope || script_.functionOf(first.scope) == script_.functionOf(second.scope));
}

void LineFollower::arrive(Mask lanes, std::uint32_t pc, const steps::InstructionPlace& place, const Within& within) {
    steps::Spot now{within.frame, place.file, place.line, place.scope};
    // A warp at the top of its next pass is ahead of one that is still in this pass.
    journal_.setPc(warp_, std::max(pc, loopPc_));
    if ((lanes & ~latestLanes_) == 0 && isSameLine(now, latest_)) return;
    now.depth = depthOf(place, within);
    latest_ = now;
    latestLanes_ = lanes;
    returnTo(lanes, now);

    const std::size_t depth = now.depth;
    const Mask begun = lanesWhere(lanes, [&](int lane) { return visits_[lane].size() > depth; });
    const Mask staying = lanesWhere(begun, [&](int lane) {
        const Visit& visit = visits_[lane][depth];
        return !visit.isOver && isSameLine(journal_.steps.spots[visit.spot], now);
    });
    const Mask arriving = lanes & ~staying;
    if (arriving == 0) return;

    const steps::Index spot = journal_.numberOf(now);
    journal_.beginTurn(warp_, arriving, spot, false);
    loopPc_ = 0;
    forEachGroup(
        begun & arriving, [&](int lane) { return visits_[lane][depth].spot; },
        [&](steps::Index before, Mask group) { leaveScopes(group, before, now); });
    forEachLane(arriving, [&](int lane) {
        visits_[lane].resize(depth + 1, {spot, pc});
        visits_[lane][depth] = {spot, pc};
    });
}

/// A call that has ended gives its caller's line another turn, so that every line can be seen once it is done.
void LineFollower::returnTo(Mask lanes, const steps::Spot& now) {
    const std::size_t depth = now.depth;
    const auto isDeeper = [&](int lane) { return visits_[lane].size() > depth + 1; };
    forEachGroup(
        lanesWhere(lanes, isDeeper), [&](int lane) { return visits_[lane][depth].spot; },
        [&](steps::Index caller, Mask returning) {
            journal_.beginTurn(warp_, returning, caller, true);
            while (const Mask deeper = lanesWhere(returning, isDeeper)) {
                forEachGroup(
                    deeper, [&](int lane) { return visits_[lane].back().spot; },
                    [&](steps::Index callee, Mask group) { leaveScopes(group, callee, now); });
                forEachLane(deeper, [&](int lane) { visits_[lane].pop_back(); });
            }
        });
}

void LineFollower::leaveScopes(Mask lanes, steps::Index from, const steps::Spot& to) {
    const steps::Spot left = journal_.steps.spots[from];
    for (int scope = left.scope; scope >= 0 && (left.frame != to.frame || !script_.encloses(scope, to.scope));
         scope = script_.scopes[scope].parent) {
        if (!journal_.hasVariables(left.frame, scope)) continue;
        const steps::Index holder = journal_.numberOf(steps::Holder{left.frame, scope});
        journal_.add(warp_, {.target = holder, .lanes = lanes, .kind = steps::Effect::Kind::Leave}, {});
    }
}

void LineFollower::loop(Mask lanes, std::uint32_t pc, std::uint32_t top, const steps::InstructionPlace& place,
                        const Within& within) {
    journal_.turnOf(warp_, lanes).flags |= steps::Turn::Loops;
    const std::size_t depth = depthOf(place, within);
    forEachLane(lanes, [&](int lane) {
        if (depth < visits_[lane].size() && visits_[lane][depth].pc <= top) visits_[lane][depth].isOver = true;
    });
    latestLanes_ = 0;
    loopPc_ = pc;
}

} // namespace gg::sim
