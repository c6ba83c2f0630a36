#pragma once

#include "core/base/lanes.h"

/// What one warp's memory request costs, by the hardware's rules.
namespace gg {

constexpr int sectorBytes = 32, lineBytes = 128, bankCount = 32;

/// The 128-byte lines that a request to global memory touches, in the order of their first lanes.
struct LineUse {
    int count = 0;
    Lanes<Bits> lines{};          ///< An address divided by 128
    Lanes<std::uint32_t> words{}; ///< One bit for each 4 bytes of the line

    /// One bit for each sector of the line.
    unsigned sectorsOf(int line) const {
        const std::uint32_t used = (((words[line] & 0x7f7f7f7f) + 0x7f7f7f7f) | words[line]) >> 7 & 0x01010101;
        return used * 0x10204080 >> 28;
    }
    int sectors() const;
};

LineUse linesOf(const Lanes<Bits>& addresses, Mask lanes, int bytes);

/// How the banks serve a request to shared memory.
struct BankUse {
    int wavefronts = 0;
    int least = 0;                     ///< What the request's width needs; any more are conflicts
    Lanes<std::uint8_t> wavefrontOf{}; ///< For each lane, counted from 0
};

BankUse banksOf(const Lanes<Bits>& addresses, Mask lanes, int bytes, bool isLoad);

/// The same number of wavefronts, but sooner.
int wavefrontsOf(const Lanes<Bits>& addresses, Mask lanes, int bytes, bool isLoad);

/// What one request adds to its site's Total.
struct RequestCost {
    int cost = 0, need = 0;
    Mask follows = 0; ///< The lanes whose bytes come right after those of the lane before
};
/// `places` are those of core/detail/detail.h, and in one area.
RequestCost costOf(const Lanes<Bits>& places, Mask lanes, int bytes, bool isLoad);

} // namespace gg
