#pragma once

#include "core/analysis/sm_model.h"

namespace gg {

/// A stop of the playhead in one warp: a step with no request, a request, or one wavefront of a shared request.
struct Moment {
    double timeNs = 0;
    int step = 0;
    int event = -1; ///< The request, if it is one
    int wavefront = 0;
};

/// One block's warps, step by step. The order of each warp's steps was recorded. Their times are modelled, and
/// stretched to fill the time that the block took.
class BlockStory {
public:
    BlockStory(const Launch& launch, const BlockDetail& block, const Schedule& schedule, const MemoryTraffic& traffic);

    const BlockDetail& block;
    std::vector<std::vector<WarpStep>> paths; ///< By warp, as are the moments
    std::vector<std::vector<Moment>> moments;

    /// The blocks that share its SM half way through its life, the oldest first. They include the block itself.
    std::vector<BlockId> neighbours;
    std::vector<WarpTimes> smTimes; ///< By neighbour and then by warp

    const WarpTimes& timesOf(int warp) const { return smTimes[rank_ * paths.size() + warp]; }
    double cycles() const { return cycles_; }
    double timeOf(double cycle) const { return startNs_ + cycle * nsPerCycle_; }
    double cycleAt(double timeNs) const { return (timeNs - startNs_) / nsPerCycle_; }
    /// The latest moment by then, or the first.
    const Moment& momentAt(int warp, double timeNs) const;

private:
    void addMoments(const Detail& detail, int warp);

    std::size_t rank_ = 0;
    double startNs_, nsPerCycle_ = 1, cycles_ = 1;
};

} // namespace gg
