#pragma once

#include "core/detail/detail.h"
#include "core/device/finding.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace gg {

/// Where and when one block ran. Times count from the start of the launch's first block.
struct BlockRecord {
    std::int64_t startNs = 0, endNs = 0;
    std::int32_t sm = 0;
    std::int32_t exitSm = 0; ///< Differs from `sm` when preemption moved the block
    GG_TABLE(startNs, endNs, sm, exitSm)

    std::int64_t durationNs() const { return endNs - startNs; }
    double middleNs() const { return static_cast<double>(startNs + endNs) / 2; }
    bool operator==(const BlockRecord&) const = default;
};

/// When the last of them ends; 0 if there are none.
inline std::int64_t lastEndNs(const std::vector<BlockRecord>& blocks) {
    return blocks.empty() ? 0 : std::ranges::max(blocks, {}, &BlockRecord::endNs).endNs;
}

/// How far a recording can be trusted.
struct ProbeReport {
    std::int64_t timerStepNs = 0;
    bool usedCycles = false; ///< Whether SM cycle counts refined a coarse timer
    /// The launch without and with probes, between two CUDA events.
    double plainNs = 0, probedNs = 0;
    /// The driver's answers for the kernel without and with probes.
    int plainBlocksPerSm = 0, probedBlocksPerSm = 0;
    int probedRegisters = 0;
    std::int64_t addedSpillBytes = 0;
    std::int64_t clustersPerGpu = 0; ///< The driver's answer; 0 for a launch without clusters
    GG_FIELDS(timerStepNs, usedCycles, plainNs, probedNs, plainBlocksPerSm, probedBlocksPerSm, probedRegisters,
              addedSpillBytes, clustersPerGpu)

    double cost() const { return plainNs > 0 ? probedNs / plainNs : 1; }
    bool operator==(const ProbeReport&) const = default;
};

/// Races are looked for in so many pieces of each buffer, a piece being as wide as its narrowest access.
constexpr std::int64_t mostCheckedPieces = 1 << 22;

struct Recording {
    std::vector<BlockRecord> blocks; ///< In linear order
    ProbeReport probes;
    std::int64_t sampledBlocks = 0;         ///< If not 0, only so many blocks ran, and the records are an estimate
    std::int64_t simulatedInstructions = 0; ///< Of PTX, over all warps
    std::optional<Detail> detail;
    std::vector<Finding> hazards;
    GG_FIELDS(blocks, probes, sampledBlocks, simulatedInstructions, detail, hazards)
};

/// How far a simulated launch has come.
struct Progress {
    std::int64_t done = 0, total = 0; ///< Blocks
    double seconds = 0;
    GG_FIELDS(done, total, seconds)

    /// Until a block has ended, this is only a guess.
    double secondsLeft() const {
        return seconds * static_cast<double>(total - done) / static_cast<double>(std::max<std::int64_t>(done, 1));
    }
};

} // namespace gg
