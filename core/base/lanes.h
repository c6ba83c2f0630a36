#pragma once

#include <array>
#include <bit>
#include <cstdint>

/// A warp's 32 lanes.
namespace gg {

constexpr int laneCount = 32;
using Mask = std::uint32_t; ///< One bit for each lane
constexpr Mask allLanes = ~Mask{0};
using Bits = std::uint64_t; ///< One lane's value, of any type

template <class T> using Lanes = std::array<T, laneCount>;

/// Loops over all lanes use this table, since a compiler can vectorize a lookup but not a shift.
constexpr auto laneBits = [] {
    Lanes<Mask> bits{};
    for (int lane = 0; lane < laneCount; ++lane) bits[lane] = Mask{1} << lane;
    return bits;
}();

constexpr bool hasLane(Mask mask, int lane) { return (mask >> lane & 1) != 0; }

/// The mask must not be empty.
constexpr int firstLane(Mask mask) { return std::countr_zero(mask) % laneCount; }

void forEachLane(Mask mask, const auto& visit) {
    for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

constexpr Bits lowBits(Bits value, int count) { return count >= 64 ? value : value & ((Bits{1} << count) - 1); }
constexpr std::int64_t signExtended(Bits value, int count) {
    return static_cast<std::int64_t>(value << (64 - count)) >> (64 - count);
}

/// Calls `visit` with each key that the lanes have, and the lanes that have it.
void forEachGroup(Mask lanes, const auto& keyOf, const auto& visit) {
    while (lanes != 0) {
        const auto key = keyOf(firstLane(lanes));
        Mask same = 0;
        forEachLane(lanes, [&](int lane) { same |= Mask{keyOf(lane) == key} << lane; });
        lanes &= ~same;
        visit(key, same);
    }
}

/// Those of `among` for which `holds` does.
Mask lanesWhere(Mask among, const auto& holds) {
    Mask found = 0;
    forEachLane(among, [&](int lane) { found |= Mask{holds(lane)} << lane; });
    return found;
}

} // namespace gg
