#pragma once

#include "core/sim/checks/hazards.h"
#include "core/sim/checks/undefined_values.h"
#include "core/sim/traffic.h"

namespace gg::sim {

/// Watches one running block for the checks. Masks and unset memory are cheap to check, so that is done in every block.
/// Races are not, so some blocks may only leave their habit: a hash of how their lanes used memory and met. A block
/// with the habit of one that was followed has no race within it that the other did not have.
class BlockChecks {
public:
    BlockChecks(const Block& block, Hazards& hazards, Sightings& sightings);

    void start(bool isToBeFollowed);
    /// Whether all of the block has been followed so far.
    bool isFollowed() const { return isFollowed_; }
    /// Whether that says as much of other blocks with its habit, which may store other values.
    bool speaksForOthers() const { return isFollowed() && !order_.dependsOnValues; }
    Bits habit() const { return habit_ ^ (hasPlainShared_ ? sharedAtomics_ : 0); }

    /// `offset` is that of the pattern's first lane, and all its lanes are in the region. Shared memory is the block's
    /// own, unless another `owner` is given.
    void access(const Warp& warp, const Access& access, Use use, const Region& region, const Pattern& pattern,
                std::int64_t offset, bool isShared, BlockChecks* owner = nullptr) {
        if (use != Use::Store && region.checked && region.checked->unset)
            checkUnset(warp, access, region, pattern, offset);
        if (isFollowed_) follow(warp, access, region, pattern, offset, !isShared ? nullptr : owner ? owner : this);
        if (region.isReadOnly || (use == Use::Atomic && setsAtomicAside(warp, access, region, pattern, offset))) return;
        hasPlainShared_ = hasPlainShared_ || isShared;
        const Bits place =
            isShared ? region.address + offset + (owner ? owner->rank() << 32 : 0) : placeInHabit(region, offset);
        mix(place ^ pattern.shapeHash, warp.pc * laneCount + warp.index);
    }
    /// For a request to shared memory in a block that is not followed, with the part of the habit that it had before.
    void repeatShared(const Warp& warp, Bits habit) {
        hasPlainShared_ = true;
        mix(habit, warp.pc * laneCount + warp.index);
    }
    /// The lanes have come to a warp's operation, and have named their partners.
    void nameLanes(const Warp& warp, Mask lanes);
    [[gnu::noinline]] void meet(const Warp& warp, Mask lanes);
    /// For each lane, `absent` has the lane that it read in vain, or -1.
    void exchange(const Warp& warp, Mask lanes, const Lanes<Bits>& sources, const Lanes<int>& absent);
    void waitInVain(const Warp& warp, int lane);
    void arrive(const Warp& warp, Mask lanes);
    void open();
    void arriveInCluster(const Warp& warp, Mask lanes);
    void openInCluster();
    void exit(const Warp& warp, Mask lanes);
    void branch(const Warp& warp, Mask lanes, std::uint32_t target) {
        if (isFollowed_) hazards_.branch(order_, warp, lanes, target);
    }
    void forget(const Region& released) { hazards_.forget(released); }

    UndefinedValues undefined;

private:
    void mix(Bits first, Bits second) { habit_ = (std::rotl(habit_, 23) ^ first) * 0x9e3779b97f4a7c15 + second; }
    Bits rank() const;
    Bits placeInHabit(const Region& region, std::int64_t offset) {
        for (std::size_t k = 0; k < firstUses_.size(); ++k)
            if (firstUses_[k].first == &region) return placeOf(static_cast<int>(k), offset - firstUses_[k].second);
        return noteFirstUse(region, offset);
    }
    [[gnu::noinline]] Bits noteFirstUse(const Region& region, std::int64_t offset);
    /// `owner` is null for global memory.
    [[gnu::noinline]] void follow(const Warp& warp, const Access& access, const Region& region, const Pattern& pattern,
                                  std::int64_t offset, BlockChecks* owner);
    [[gnu::noinline]] bool setsAtomicAside(const Warp& warp, const Access& access, const Region& region,
                                           const Pattern& pattern, std::int64_t offset);
    [[gnu::noinline]] void checkUnset(const Warp& warp, const Access& access, const Region& region,
                                      const Pattern& pattern, std::int64_t offset);
    Finding badMask(const Warp& warp, int lane, const std::string& deed, const std::string& fix) const;

    const Block& block_;
    Hazards& hazards_;
    Sightings& sightings_;
    bool isFollowed_ = false;
    BlockOrder order_;
    Bits habit_ = 0;
    /// Since the latest barrier: the habit of the atomics on shared memory, and whether it was used in any other way.
    Bits sharedAtomics_ = 0;
    bool hasPlainShared_ = false;
    const Region* knownToBeSet_ = nullptr;
    /// Where the block first used each region of global memory. Its habit counts offsets from there.
    std::vector<std::pair<const Region*, std::int64_t>> firstUses_;
};

} // namespace gg::sim
