#pragma once

#include "core/sim/block.h"

namespace gg::sim {

/// Blocks that run at the same time, share a barrier and reach each other's shared memory. In a launch without
/// clusters, each block is alone in one. It is used again for cluster after cluster.
class Cluster {
public:
    /// The blocks join in the order of their ranks. Returns the rank.
    int add(Block& block);
    int size() const { return static_cast<int>(blocks_.size()); }
    const std::vector<Block*>& blocks() const { return blocks_; }

    void start(std::int64_t linearIndex);
    /// Returns true when all blocks have ended, and false when they may be waiting for others. Throws KernelFault.
    bool run();

    /// The two halves of the cluster's barrier.
    static void arrive(Warp& warp, Mask lanes);
    static void wait(Warp& warp, Mask lanes);

private:
    void openIfComplete();

    std::vector<Block*> blocks_;
};

/// A shared address may name a block of the cluster, in bits that no offset reaches. One that names none is in the
/// block that uses it. Every Access to shared memory takes both kinds, unless it is written with .shared::cta.
///
/// These take and give addresses that are both generic or both not. `namedRank` gives -1 if no block is named, and may
/// give a rank that the cluster lacks.
int namedRank(const Program& program, Bits address);
Bits withoutRank(const Program& program, Bits address);
/// The same place in the block of that rank.
Bits inRank(const Program& program, Bits address, Bits rank);

} // namespace gg::sim
