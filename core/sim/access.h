#pragma once

#include "core/sim/block.h"
#include "core/sim/checks/block_checks.h"
#include "core/sim/form.h"

namespace gg::sim {

/// Where the lanes of a request are in host memory. An inactive lane has the place of an active one.
struct Places {
    const Pattern& pattern;
    Bits first;
    char* operator[](int lane) const { return std::bit_cast<char*>(first + pattern.distances[lane]); }
};

/// An instruction's memory operand, and how it is used.
struct Access : Requests {
    /// Takes the state space from the form's modifiers, unless one is given.
    Access(Form& form, const ptx::Operand& address, int width, Use usedFor, std::optional<Space> given = {});

    /// Throws KernelFault if an active lane lies outside its buffer or variable.
    Places locate(Warp& warp, Mask lanes) const {
        return base.bits == 64 ? locate(warp, lanes, warp.read<Bits>(base))
                               : locate(warp, lanes, warp.read<std::uint32_t>(base));
    }
    /// This form is for an instruction that works out each lane's base itself.
    template <class Address> Places locate(Warp& warp, Mask lanes, const Lanes<Address>& bases) const;

    Space space = Space::Generic;
    Slot base;
    Bits offset = 0;
    int elementBytes;
    bool isUniform = false;   ///< Parameters and constants have a path of their own.
    bool isOwnOnly = false;   ///< If so, another block's shared memory is out of its reach.
    bool isOfCluster = false; ///< Whether it is written with .shared::cluster
    bool isCounted = true;    ///< In the model of time
    /// For the check of hazards: the registers that are stored, or the one that an atomic or a volatile load sets.
    Sharing sharing = Sharing::None;
    std::vector<Slot> stored;
    Slot result;

private:
    Places locateEach(Warp& warp, Pattern& pattern, Bits firstBase) const;
    /// Counts and checks the lanes of `pattern`, which lie in one region and, if that is shared, in the memory of
    /// `owner`.
    void account(Warp& warp, Pattern& pattern, Bits address, Block& owner, bool isFirst) const;
    /// `address` is generic, or in the access's own space.
    Bits placeAt(const Block& block, Bits address) const;
};

/// Takes the modifiers that tune L1 and L2. Returns whether they come with a policy, which is the last operand.
bool takeCacheHints(Form& form);

/// The checked place of `bytes` bytes at a generic address. A fault counts its index in elements of `elementBytes`.
char* locateGeneric(Warp& warp, int lane, Bits address, int bytes, int elementBytes, const char* verb);

/// A shared variable's offset in the block's memory.
constexpr std::uint32_t sharedOffset(Bits address) { return lowBits(address, sharedWindowBits - 1); }

// Inline, so that it is compiled with each instruction's best vector instructions.
template <class Address> Places Access::locate(Warp& warp, Mask lanes, const Lanes<Address>& bases) const {
    Block& block = warp.block;
    Pattern& pattern = block.traffic.patternOf(*this);
    pattern.follow(bases, lanes);

    // Nearly always all lanes stay within one region.
    const Bits first = bases[firstLane(lanes)] + offset;
    const bool isTraced = block.launchTracer && (block.tracer || (use != Use::Load && space != Space::Shared));
    if (space == Space::Local || isTraced) return locateEach(warp, pattern, first - offset);
    const Region* region = space == Space::Shared ? block.program.sharedAt(first) : block.memory.regionAt(first);
    if (!region) return locateEach(warp, pattern, first - offset);
    const auto place = static_cast<std::int64_t>(first - region->address);
    if (pattern.lowest < -place || pattern.highest > static_cast<std::int64_t>(region->size) - bytes - place ||
        ((first | pattern.together) & (bytes - 1)) != 0)
        return locateEach(warp, pattern, first - offset);

    if (block.checks && !isUniform) block.checks->access(warp, *this, *region, pattern, place, space == Space::Shared);
    if (isCounted && space == Space::Shared)
        Traffic::shared(block.tally, *this, pattern, first);
    else if (isCounted)
        block.traffic.global(block.tally, *this, *region, pattern, first);
    if (block.observer && site >= 0) {
        const Bits firstPlace =
            space == Space::Shared ? placeOf(SharedArea, sharedOffset(first)) : placeAt(block, first);
        block.observer->count(warp, *this, pattern, firstPlace);
        if (block.detailPosition >= 0) {
            const auto places = pattern.addressesFrom(firstPlace);
            block.observer->log(warp, site, lanes, &places);
        }
    }
    return {pattern, std::bit_cast<Bits>(space == Space::Shared ? block.shared.data() + sharedOffset(first)
                                                                : region->bytes + place)};
}

} // namespace gg::sim
