#pragma once

#include "core/sim/block.h"
#include "core/sim/checks/block_checks.h"
#include "core/sim/form.h"

namespace gg::sim {

/// Where the lanes of a request are in host memory, until the warp's next request. An inactive lane has the place of an
/// active one.
struct Places {
    const Lanes<Bits>& distances;
    Bits first;
    Pattern::Layout layout;
    char* operator[](int lane) const { return std::bit_cast<char*>(first + distances[lane]); }
};

/// An instruction's memory operand, and how it is used.
struct Access : Requests {
    /// Takes the state space from the form's modifiers, unless one is given.
    Access(Form& form, const ptx::Operand& address, int width, Use usedFor, std::optional<Space> given = {});

    /// Throws KernelFault if an active lane lies outside its buffer or variable.
    Places locate(Warp& warp, Mask lanes) const;
    /// This form is for an instruction that works out each lane's base itself.
    Places locate(Warp& warp, Mask lanes, const Lanes<Bits>& bases) const;
    /// The commonest instructions have this compiled into them.
    template <class Address> Places locateInline(Warp& warp, Mask lanes, const Lanes<Address>& bases) const;
    /// After a request to shared memory: makes it a known one, if its addresses can never change.
    void remember(Warp& warp, Mask lanes, const Places& places) const {
        if (places.layout != Pattern::Layout::Scattered && warp.known[number].lanes == 0 &&
            warp.block.program.isSettled[base.word])
            makeKnown(warp, lanes, places);
    }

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
    template <class Address>
    [[gnu::noinline]] Places locateEach(Warp& warp, Mask lanes, const Lanes<Address>& bases) const;
    [[gnu::noinline]] void makeKnown(Warp& warp, Mask lanes, const Places& places) const;
    Places locateLocal(Warp& warp, Mask lanes, Lanes<Bits>& addresses) const;
    /// Counts and checks these lanes, which lie in one region and, if that is shared, in the memory of `owner`.
    void account(Warp& warp, const Lanes<Bits>& addresses, Mask lanes, Block& owner, bool isFirst) const;
    /// `address` is generic, or in the access's own space.
    Bits placeAt(const Block& block, Bits address) const;
};

/// Takes the modifiers that tune L1 and L2. Returns whether they come with a policy, which is the last operand.
bool takeCacheHints(Form& form);

/// The checked place of `bytes` bytes at a generic address. A fault counts its index in elements of `elementBytes`.
char* locateGeneric(Warp& warp, int lane, Bits address, int bytes, int elementBytes, const char* verb);

/// A shared variable's offset in the block's memory.
constexpr std::uint32_t sharedOffset(Bits address) { return lowBits(address, sharedWindowBits - 1); }

template <class Address> Places Access::locateInline(Warp& warp, Mask lanes, const Lanes<Address>& bases) const {
    Block& block = warp.block;
    Bits first = bases[firstLane(lanes)] + offset;
    const bool isShared =
        space == Space::Shared || (space == Space::Generic && first >> windowBits == sharedBase >> windowBits);
    if (isShared) first = lowBits(first, 32);
    const Region* region = isShared ? block.program.sharedAt(first) : block.memory.regionAt(first);
    const bool isTraced = block.launchTracer && (block.tracer || (use != Use::Load && !isShared));
    if (!region || space == Space::Local || isTraced) [[unlikely]]
        return locateEach(warp, lanes, bases);

    // Nearly always all lanes stay within one region.
    const Area area = isShared                                      ? SharedArea
                      : isUniform && region->area < FirstBufferArea ? ConstantArea
                                                                    : OtherGlobalArea;
    Pattern& pattern = block.traffic.patterns.find(number, bases, lanes, kindAt(area, first));
    const auto place = static_cast<std::int64_t>(first - region->address);
    if (pattern.lowest < -place || pattern.highest > static_cast<std::int64_t>(region->size) - bytes - place ||
        ((first | pattern.together) & (bytes - 1)) != 0) [[unlikely]]
        return locateEach(warp, lanes, bases);

    if (block.checks && !isUniform) block.checks->access(warp, *this, use, *region, pattern, place, isShared);
    if (isUniform)
        Traffic::constant(block.tally, *this, pattern);
    else if (!isShared)
        block.traffic.global(block.tally, *this, *region, pattern, first);
    else if (isCounted)
        Traffic::shared(block.tally, *this, pattern, first);
    if (block.observer && site >= 0) {
        const Bits firstPlace = isShared                          ? placeOf(SharedArea, sharedOffset(first))
                                : region->area >= FirstBufferArea ? placeOf(region->area, place)
                                                                  : placeOf(area, first);
        block.observer->count(warp, *this, pattern, firstPlace);
        if (block.detailPosition >= 0) block.observer->log(warp, site, pattern, firstPlace);
    }
    return {pattern.distances,
            std::bit_cast<Bits>(isShared ? block.shared.data() + sharedOffset(first) : region->bytes + place),
            pattern.layout};
}

} // namespace gg::sim
