#pragma once

#include "core/base/fields.h"
#include "core/base/lanes.h"

#include <vector>

namespace gg::steps {

/// A value for each lane of a warp is kept as the first lane's value and a pattern, which is the others' distances from
/// it. Indices, addresses and counters repeat a few patterns, so most cost nothing.
struct Patterns {
    /// Marks a pattern whose distances need 64 bits. Their upper halves are in the next row.
    static constexpr std::uint32_t wide = 1U << 31;

    std::vector<std::uint32_t> rows = std::vector<std::uint32_t>(laneCount); ///< Row 0 says that all lanes agree.
    GG_FIELDS(rows)

    Bits distance(std::uint32_t pattern, int lane) const {
        const std::size_t at = std::size_t{pattern & ~wide} * laneCount + lane;
        return (pattern & wide) != 0 ? rows[at] | Bits{rows[at + laneCount]} << 32 : signExtended(rows[at], 32);
    }

    bool has(std::uint32_t pattern) const {
        return (pattern & ~wide) + ((pattern & wide) != 0 ? 1 : 0) < rows.size() / laneCount;
    }
};

} // namespace gg::steps
