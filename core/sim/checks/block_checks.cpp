#include "core/sim/checks/block_checks.h"

#include "core/base/i18n.h"
#include "core/sim/access.h"
#include "core/sim/cluster.h"

namespace gg::sim {

std::string maskFix() {
    return translated("Let all lanes of the mask make the call, outside the condition that parts them. Lanes that have "
                      "no value can bring one that changes nothing, such as 0 for a sum.");
}

BlockChecks::BlockChecks(const Block& block, Hazards& hazards, Sightings& sightings)
    : undefined(block.program, sightings), block_(block), hazards_(hazards), sightings_(sightings) {}

void BlockChecks::start(bool isToBeFollowed) {
    isFollowed_ = isToBeFollowed;
    habit_ = sharedAtomics_ = 0;
    hasPlainShared_ = false;
    knownToBeSet_ = nullptr;
    firstUses_.clear();
    undefined.clear();
    if (!isFollowed_) return;
    if (order_.cluster.empty() && (block_.cluster.size() > 1 || block_.program.hasClusterBarrier))
        for (const Block* peer : block_.cluster.blocks()) order_.cluster.push_back(&peer->checks->order_);
    hazards_.start(order_, block_.linear);
}

Bits BlockChecks::rank() const { return block_.rank; }

Bits BlockChecks::noteFirstUse(const Region& region, std::int64_t offset) {
    constexpr std::size_t mostRegions = 16; // More come from a kernel's malloc, and would be slow to search.
    if (firstUses_.size() == mostRegions) return region.address + offset;
    firstUses_.emplace_back(&region, offset);
    return placeOf(static_cast<int>(firstUses_.size()) - 1, 0);
}

void BlockChecks::follow(const Warp& warp, const Access& access, const Region& region, const Pattern& pattern,
                         std::int64_t offset, BlockChecks* owner) {
    if (hazards_.check(order_, undefined, warp, access, region, pattern, offset, owner ? &owner->order_ : nullptr))
        return;
    for (const Block* peer : block_.cluster.blocks()) peer->checks->isFollowed_ = false; // They would miss its part.
}

/// Where atomics go often depends on the data, as in a histogram, but matters only if plain accesses may go there too.
/// In global memory the ledger tells that, and in shared memory the barriers do.
bool BlockChecks::setsAtomicAside(const Warp& warp, const Access& access, const Region& region, const Pattern& pattern,
                                  std::int64_t offset) {
    const Program& program = block_.program;
    if (access.sharing == Sharing::Signal || program.isRead(access.result) || program.reachesOtherBlocks) return false;
    if (region.bytes) return true;
    sharedAtomics_ =
        (std::rotl(sharedAtomics_, 23) ^ pattern.shapeHash) * 0x9e3779b97f4a7c15 + region.address + offset + warp.index;
    if (isFollowed_ && std::exchange(knownToBeSet_, &region) != &region && !order_.hasSet(region))
        order_.dependsOnValues = true;
    return true;
}

void BlockChecks::checkUnset(const Warp& warp, const Access& access, const Region& region, const Pattern& pattern,
                             std::int64_t offset) {
    const ByteRanges& unset = *region.checked->unset;
    if (!unset.firstMeeting({offset + pattern.lowest, offset + pattern.highest + access.bytes})) return;
    const int line = block_.program.lineBefore(warp.pc);
    if (sightings_.unsetUses.contains(line)) return;

    const auto offsetOf = [&](int lane) { return offset + static_cast<std::int64_t>(pattern.distances[lane]); };
    const auto isUnset = [&](std::int64_t begin, std::int64_t bytes) {
        if (block_.traffic.ledger.hasWritten(region.address + begin, static_cast<int>(bytes))) return false;
        const auto hole = unset.firstMeeting({begin, begin + 1});
        return hole && hole->end >= std::min(begin + bytes, static_cast<std::int64_t>(region.size));
    };
    const Mask lanes = lanesWhere(pattern.lanes, [&](int lane) { return isUnset(offsetOf(lane), access.bytes); });
    if (lanes == 0) return;
    const Mask amidUnset =
        lanesWhere(lanes, [&](int lane) { return isUnset(offsetOf(lane) / sectorBytes * sectorBytes, sectorBytes); });
    const int lane = firstLane(lanes);
    const UnsetUse use{region.checked->start,
                       offsetOf(lane),
                       access.elementBytes,
                       access.use == Use::Atomic || block_.program.usesAddressOf(warp.pc, Effect::Kind::Store),
                       line,
                       block_.linear,
                       warp.index * laneCount + lane};
    undefined.add(warp, lanes, {use, amidUnset == 0});
}

Finding BlockChecks::badMask(const Warp& warp, int lane, const std::string& deed, const std::string& fix) const {
    const int line = block_.program.lineBefore(warp.pc);
    const int thread = warp.index * laneCount + lane;
    return {.kind = FindingKind::BadMask,
            .line = line,
            .message = i18n("{}, {} is lane {} and gives the mask {:#010x}. {}", onLine(line),
                            threadText(block_.program.shape, thread, block_.linear), lane, warp.partners[lane], deed),
            .fix = fix,
            .block = block_.linear,
            .thread = thread};
}

void BlockChecks::nameLanes(const Warp& warp, Mask lanes) {
    const Mask outside = lanesWhere(lanes, [&](int lane) { return !hasLane(warp.partners[lane], lane); });
    const int line = block_.program.lineBefore(warp.pc);
    if (outside == 0 || sightings_.has(FindingKind::BadMask, line)) return;
    const int lane = firstLane(outside);
    const Mask alike = lanesWhere(lanes, [&](int other) { return warp.partners[other] == warp.partners[lane]; });
    sightings_.add(
        badMask(warp, lane, translated("That leaves out the lane itself, so the result is undefined."),
                i18n("The mask must have a bit for every lane that calls with it. Here those are {:#010x}.", alike)));
}

void BlockChecks::meet(const Warp& warp, Mask lanes) {
    mix(lanes, warp.index);
    if (isFollowed_) hazards_.meet(order_, warp, lanes);
}

void BlockChecks::exchange(const Warp& warp, Mask lanes, const Lanes<Bits>& sources, const Lanes<int>& absent) {
    if (undefined.areAbout()) undefined.exchange(warp, lanes, sources);
    const Mask lacking = lanesWhere(lanes, [&](int lane) { return absent[lane] >= 0; });
    if (lacking == 0 || sightings_.has(FindingKind::BadMask, block_.program.lineBefore(warp.pc))) return;
    const int lane = firstLane(lacking);
    const int source = absent[lane];
    std::string why = translated("is outside the mask");
    std::string fix = translated("Let all 32 lanes shuffle, with the mask 0xffffffff. Lanes that have no value can "
                                 "bring one that changes nothing, such as 0 for a sum.");
    if (warp.index * laneCount + source >= block_.program.shape.block.volume()) {
        why = translated("the block does not have");
        fix = translated("Make the block's size a multiple of 32, or use the value only where its lane exists.");
    } else if (hasLane(warp.partners[lane], source)) {
        why = translated("does not make the call");
        fix = maskFix();
    }
    undefined.add(
        warp, lacking,
        {badMask(warp, lane, i18n("It reads lane {}, which {}, and the undefined value is used.", source, why), fix)});
}

void BlockChecks::waitInVain(const Warp& warp, int lane) {
    sightings_.add(
        badMask(warp, lane, translated("Some of those lanes never make the call with that mask."), maskFix()));
}

void BlockChecks::arrive(const Warp& warp, Mask lanes) {
    mix(lanes, warp.pc * laneCount + warp.index);
    if (isFollowed_) hazards_.arrive(order_, warp, lanes);
}

void BlockChecks::open() {
    habit_ = habit();
    sharedAtomics_ = 0;
    hasPlainShared_ = false;
    mix(0, 0);
    if (isFollowed_) hazards_.open(order_);
}

void BlockChecks::arriveInCluster(const Warp& warp, Mask lanes) {
    mix(lanes, warp.pc * laneCount + warp.index);
    if (isFollowed_) hazards_.arriveInCluster(order_, warp);
}

void BlockChecks::openInCluster() {
    mix(0, 1);
    order_.releasedAt = order_.arrivedAt;
    order_.hasMetCluster = true;
}

void BlockChecks::exit(const Warp& warp, Mask lanes) {
    mix(lanes, warp.index);
    if (isFollowed_) hazards_.exit(order_, warp, lanes);
}

} // namespace gg::sim
