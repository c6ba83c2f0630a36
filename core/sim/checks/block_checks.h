#pragma once

#include "core/sim/checks/hazards.h"
#include "core/sim/checks/undefined_values.h"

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
    Bits habit() const { return habit_; }

    /// `offset` is that of the pattern's first lane, and all its lanes are in the region. Shared memory is the block's
    /// own, unless another `owner` is given.
    void access(const Warp& warp, const Access& access, const Region& region, Pattern& pattern, std::int64_t offset,
                bool isShared, BlockChecks* owner = nullptr);
    /// The lanes have come to a warp's operation, and have named their partners.
    void nameLanes(const Warp& warp, Mask lanes);
    void meet(const Warp& warp, Mask lanes);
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
    void checkProgramsMemory(const Warp& warp, const Access& access, const Region& region, const Pattern& pattern,
                             std::int64_t offset);
    void checkUnset(const Warp& warp, const Access& access, const Region& region, const Pattern& pattern,
                    std::int64_t offset);
    Finding badMask(const Warp& warp, int lane, const std::string& deed, const std::string& fix) const;

    const Block& block_;
    Hazards& hazards_;
    Sightings& sightings_;
    bool isFollowed_ = false;
    BlockOrder order_;
    Bits habit_ = 0;
    /// Where the block first used each region of global memory. Its habit counts offsets from there.
    std::vector<std::pair<const Region*, std::int64_t>> firstUses_;
};

} // namespace gg::sim
