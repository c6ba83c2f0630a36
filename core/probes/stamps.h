#pragma once

#include "core/device/recording.h"

#include <span>

namespace gg {

/// What the probes and kernels/recorder.cu leave for one block. A stamp is %smid in its top 16 bits, over the low
/// 48 bits of %globaltimer.
struct StampPair {
    std::uint64_t entry = 0, exit = 0;
};

/// %clock64 at the same two moments.
struct CyclePair {
    std::uint64_t entry = 0, exit = 0;
};

/// A timer coarser than this would leave short blocks with no length, so the probes count cycles too.
constexpr std::int64_t coarseTimerNs = 200;

/// Shifting the SM out of the difference also makes it right across the timer's wrap.
constexpr std::int64_t nsBetweenStamps(std::uint64_t first, std::uint64_t second) {
    return static_cast<std::int64_t>((second - first) << 16) >> 16;
}

/// Times count from the earliest start.
std::vector<BlockRecord> recordsOf(std::span<const StampPair> stamps);

/// Rounds times down to a multiple of the step, as a coarser timer would have read them.
void roundTimes(std::span<BlockRecord> blocks, std::int64_t stepNs);

/// Places each start and end within its timer step, by the SM's cycle counter.
void refineWithCycles(std::span<BlockRecord> blocks, std::span<const CyclePair> cycles, double cyclesPerNs,
                      std::int64_t stepNs);

} // namespace gg
