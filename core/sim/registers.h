#pragma once

#include "core/base/lanes.h"

#include <algorithm>
#include <cstring>

namespace gg::sim {

/// Where a register or a constant lies among a warp's words. A predicate is one word, a mask. Anything else is 32
/// lanes of 32 or 64 bits; a narrower value leaves the bits above it undefined.
struct Slot {
    std::uint32_t word = 0;
    std::uint8_t bits = 0; ///< 0 for no operand
    bool negated = false;
};

constexpr std::size_t mostVectorLength = 8;

/// A register of 128 bits is only ever used as two of 64.
constexpr std::array<Slot, 2> halvesOf(Slot wide) { return {{{wide.word, 64}, {wide.word + 2 * laneCount, 64}}}; }

/// All ones if the mask has the lane, and otherwise 0, in a way that can be vectorized.
template <class Word> Word fillOf(Mask mask, int lane) {
    static constexpr auto bits = [] {
        Lanes<Word> wide{};
        std::ranges::copy(laneBits, wide.begin());
        return wide;
    }();
    return (Word{mask} & bits[lane]) == bits[lane] ? ~Word{0} : 0;
}

/// A warp's registers.
class Registers {
public:
    explicit Registers(std::uint32_t* words) : words_(words) {}

    /// These three need -fno-strict-aliasing. Copies in their place would halve the simulator's speed.
    template <class T> const Lanes<T>& read(Slot slot) const {
        return *reinterpret_cast<const Lanes<T>*>(words_ + slot.word);
    }
    template <class T> Lanes<T>& whole(Slot slot) { return *reinterpret_cast<Lanes<T>*>(words_ + slot.word); }
    /// `valueOf` runs for inactive lanes too, and may read the slot's old value in its own lane alone.
    template <class T> void write(Slot slot, Mask mask, const auto& valueOf) {
        T* const own = whole<T>(slot).data();
        Lanes<T> aside; // NOLINT(*-member-init): filled below, if it is used
        const bool isWhole = (live & ~mask) == 0;
        T* const values = isWhole ? own : aside.data();
#pragma GCC ivdep
        for (int lane = 0; lane < laneCount; ++lane) values[lane] = static_cast<T>(valueOf(lane));
        if (isWhole) return;
        using Word = std::conditional_t<sizeof(T) == sizeof(Bits), Bits, std::uint32_t>;
        auto* const kept = reinterpret_cast<Word*>(own);
        for (int lane = 0; lane < laneCount; ++lane)
            kept[lane] ^= (kept[lane] ^ std::bit_cast<Word>(aside[lane])) & fillOf<Word>(mask, lane);
    }

    void clear(Slot slot) { std::memset(words_ + slot.word, 0, slot.bits * sizeof *words_); }
    /// Gives a register a value that shows if it is used: a NaN as a real, and a huge whole number.
    void spoil(Slot slot) {
        if (slot.bits == 1) words_[slot.word] = 0;
        for (std::uint32_t half = 0; half < slot.bits / 32U; ++half)
            whole<Mask>({slot.word + half * laneCount}).fill(0x7FF7DEAD);
    }

    Mask predicate(Slot slot) const { return slot.negated ? ~words_[slot.word] : words_[slot.word]; }
    void setPredicate(Slot slot, Mask mask, Mask value) {
        words_[slot.word] = (words_[slot.word] & ~mask) | (value & mask);
    }

    Bits get(Slot slot, int lane) const {
        if (slot.bits <= 1) return slot.bits == 1 && hasLane(predicate(slot), lane) ? 1 : 0;
        if (slot.bits == 32) return words_[slot.word + lane];
        return words_[slot.word + 2 * lane] | Bits{words_[slot.word + 2 * lane + 1]} << 32;
    }
    void set(Slot slot, int lane, Bits value) {
        if (slot.bits == 1)
            setPredicate(slot, Mask{1} << lane, (value & 1) != 0 ? allLanes : 0);
        else if (slot.bits == 32)
            words_[slot.word + lane] = static_cast<std::uint32_t>(value);
        else if (slot.bits == 64)
            std::memcpy(&words_[slot.word + 2 * lane], &value, sizeof value);
    }

    Mask live = 0; ///< What the other lanes hold no longer matters.

private:
    std::uint32_t* words_;
};

} // namespace gg::sim
