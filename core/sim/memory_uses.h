#pragma once

#include "core/sim/ledger.h"

/// What a launch has done to global memory, going by its ledger's pages.
namespace gg::sim {

using LedgerPages = std::span<const Ledger::Page* const>;

/// The distinct sectors that a launch used.
struct Footprint {
    std::int64_t sectors = 0;
    std::int64_t read = 0, written = 0; ///< How many of those were. A sector may be both.
    std::int64_t hottestAtomics = 0;    ///< The most half turns that atomics take at any one of L2's units

    bool operator==(const Footprint&) const = default;
};

/// As if `scale` times as many blocks had run.
Footprint footprintOf(LedgerPages pages, const GlobalMemory& memory, std::int64_t scale);

struct UsedPage {
    Bits address = 0;
    bool isWritten = false;
};

/// Of the memory that the host reaches too, in the pages that the driver moves.
std::vector<UsedPage> mappedPagesOf(LedgerPages pages, const GlobalMemory& memory);

/// For each region that was used, in the order of their addresses.
std::vector<CheckedUse> usesOf(LedgerPages pages, const GlobalMemory& memory);

} // namespace gg::sim
