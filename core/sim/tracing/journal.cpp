#include "core/sim/tracing/journal.h"

namespace gg::sim {

Journal::Journal(std::int64_t block, int warps, std::int64_t& room)
    : steps{.block = block}, room_(room), warps_(warps) {}

steps::Index Journal::numberOf(const steps::Spot& spot) {
    const auto [known, isNew] = spots_.try_emplace({spot.frame, spot.file, spot.line, spot.scope}, steps.spots.size());
    if (isNew) steps.spots.push_back(spot);
    return known->second;
}

steps::Index Journal::numberOf(const steps::Holder& holder) {
    const auto [known, isNew] =
        holders_.try_emplace({holder.frame, holder.scope, holder.variable}, steps.holders.size());
    if (isNew) steps.holders.push_back(holder);
    return known->second;
}

void Journal::beginTurn(int warp, Mask lanes, steps::Index spot, bool resumes) {
    if (!steps.turns.empty()) spend(sizeof(steps::Turn));
    forEachLane(lanes, [&](int lane) { warps_[warp].spots[lane] = spot; });
    steps.turns.push_back({spot, lanes, nextEffect(), round_, warps_[warp].pc, static_cast<std::uint8_t>(warp),
                           static_cast<std::uint8_t>(resumes ? steps::Turn::Resumes : 0)});
}

steps::Turn& Journal::turnOf(int warp, Mask lanes) {
    steps::Turn& last = steps.turns.back();
    const bool isCurrent = last.warp == warp && last.round == round_;
    if (isCurrent && (lanes & ~last.lanes) == 0) return last;

    const steps::Index spot = warps_[warp].spots[firstLane(lanes)];
    const Mask there = lanesWhere(lanes, [&](int lane) { return warps_[warp].spots[lane] == spot; });
    if (isCurrent && last.spot == spot && last.has(steps::Turn::Resumes))
        last.lanes |= there;
    else if (!isCurrent || (there & ~last.lanes) != 0)
        beginTurn(warp, there, spot, true);
    return steps.turns.back();
}

steps::Index Journal::add(int warp, steps::Effect effect, const Parts& parts) {
    constexpr std::size_t bytesOfIndex = 8; // What a replay needs to find a store again
    const bool isStore = effect.kind == steps::Effect::Kind::Store;
    spend(sizeof effect + (isStore ? bytesOfIndex * std::popcount(effect.lanes) : 0));
    turnOf(warp, effect.lanes);

    const int first = firstLane(effect.lanes);
    if (parts.values) {
        effect.value = (*parts.values)[first];
        effect.valuePattern = patternOf(*parts.values, effect.lanes, static_cast<int>(sizeOf(effect.element)));
    }
    if (parts.places) {
        effect.place = static_cast<std::uint32_t>((*parts.places)[first]);
        effect.placePattern = patternOf(*parts.places, effect.lanes, sizeof effect.place);
    }

    const bool crossesLanes = effect.kind == steps::Effect::Kind::Exchange || effect.kind == steps::Effect::Kind::Blend;
    effect.firstLink = steps.links.size();
    addLinks(parts.choosers, effect.lanes, std::numeric_limits<decltype(effect.choosers)>::max());
    effect.choosers = steps.links.size() - effect.firstLink;
    addLinks(parts.sources, crossesLanes ? allLanes : effect.lanes, SIZE_MAX);
    steps.effects.push_back(effect);
    return steps.effects.size() - 1;
}

void Journal::add(const steps::Handover& handover) {
    room_ -= sizeof handover;
    steps.handovers.push_back(handover);
}

void Journal::addLinks(const Sources* sources, Mask lanes, std::size_t most) {
    if (!sources) return;
    for (const steps::Link& link : sources->links) {
        if ((link.lanes & lanes) == 0 || most == 0) continue;
        steps.links.push_back({link.effect, link.lanes & lanes});
        room_ -= sizeof link;
        --most;
    }
}

std::uint32_t Journal::patternOf(const Lanes<Bits>& values, Mask lanes, int bytes) {
    std::array<std::uint32_t, 2 * laneCount> halves{};
    const Bits first = values[firstLane(lanes)];
    Bits hash = 0;
    Bits any = 0;
    bool isWide = false;
    forEachLane(lanes, [&](int lane) {
        const std::int64_t distance = signExtended(values[lane] - first, 8 * bytes);
        halves[lane] = static_cast<std::uint32_t>(distance);
        halves[laneCount + lane] = static_cast<std::uint32_t>(distance >> 32);
        isWide = isWide || distance != static_cast<std::int32_t>(distance);
        any |= distance;
        hash = (hash + distance + 1) * 0x9e3779b97f4a7c15;
    });
    if (any == 0) return 0;

    auto& rows = steps.patterns.rows;
    const std::span pattern(halves.data(), isWide ? halves.size() : laneCount);
    const std::uint32_t flag = isWide ? steps::Patterns::wide : 0;
    std::uint32_t& recent = recentPatterns_[hash >> 56];
    if ((recent & steps::Patterns::wide) == flag &&
        std::ranges::equal(pattern, std::span(rows).subspan(std::size_t{recent & ~flag} * laneCount, pattern.size())))
        return recent;
    recent = static_cast<std::uint32_t>(rows.size() / laneCount) | flag;
    rows.insert(rows.end(), pattern.begin(), pattern.end());
    room_ -= static_cast<std::int64_t>(pattern.size_bytes());
    return recent;
}

/// It throws only between entries, so a full record is still whole.
void Journal::spend(std::size_t bytes) {
    room_ -= static_cast<std::int64_t>(bytes);
    if (room_ < 0) throw RecordFull();
}

} // namespace gg::sim
