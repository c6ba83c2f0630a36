#pragma once

#include "core/base/lanes.h"

namespace gg::sim {

/// Bulk copies and wgmma move shared memory in pieces of this many bytes.
constexpr int pieceBytes = 16;

/// Where a piece really lies in shared memory. A swizzle mixes up the pieces within each `span` of bytes, by the number
/// of their line of 128 bytes. With a span of one piece, nothing moves.
constexpr Bits swizzled(Bits address, int span, Bits firstLine = 0) {
    return address ^ (address / 128 - firstLine) % (span / pieceBytes) * pieceBytes;
}

} // namespace gg::sim
