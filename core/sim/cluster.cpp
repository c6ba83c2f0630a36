#include "core/sim/cluster.h"

#include "core/sim/checks/block_checks.h"
#include "core/sim/tracing/block_tracer.h"

#include <algorithm>

namespace gg::sim {
namespace {

constexpr int clusterBarrier = Block::barrierCount;
constexpr int rankShift = 18, namedRanks = 30;

} // namespace

int Cluster::add(Block& block) {
    blocks_.push_back(&block);
    return size() - 1;
}

void Cluster::start(std::int64_t linearIndex) {
    if (size() == 1) return blocks_[0]->start(linearIndex);
    for (Block* block : blocks_) block->start(block->program.shape.blockOf(linearIndex, block->rank));
}

bool Cluster::run() {
    const Program& program = blocks_[0]->program;
    if (size() == 1 && !program.hasClusterBarrier) return blocks_[0]->run();
    for (int round = 0; !std::ranges::all_of(blocks_, &Block::hasEnded); ++round) {
        if (program.blocksInteract && round == Block::turnsBeforeOthers) return false;
        bool ran = false;
        for (Block* block : blocks_) ran = (!block->hasEnded() && block->takeTurn()) || ran;
        if (!ran) (*std::ranges::find_if_not(blocks_, &Block::hasEnded))->reportDeadlock();
        openIfComplete();
    }
    for (Block* block : blocks_) block->end();
    return true;
}

void Cluster::arrive(Warp& warp, Mask lanes) {
    warp.atClusterBarrier |= lanes;
    if (warp.block.checks) warp.block.checks->arriveInCluster(warp, lanes);
}

void Cluster::wait(Warp& warp, Mask lanes) {
    if (const Mask early = lanes & warp.atClusterBarrier; early != 0)
        warp.jump(early, warp.pc, Warp::Wait::Barrier, clusterBarrier);
}

/// It opens only between two rounds, so that what threads do between arriving and waiting comes before it.
void Cluster::openIfComplete() {
    Mask arrived = 0;
    for (const Block* block : blocks_) {
        for (const Warp& warp : block->warps()) {
            if ((warp.live & ~warp.atClusterBarrier) != 0) return;
            arrived |= warp.atClusterBarrier;
        }
    }
    if (arrived == 0) return;

    Block::BankedCost slowest;
    for (Block* block : blocks_) slowest = block->slowestWarp(slowest);
    for (Block* block : blocks_) {
        if (block->checks) block->checks->openInCluster();
        if (block->tracer && !block->hasEnded()) block->tracer->openBarrier();
        if (!block->hasEnded()) block->meetCluster(slowest);
        for (Warp& warp : block->warps()) {
            warp.atClusterBarrier = 0;
            warp.release(Warp::Wait::Barrier, clusterBarrier);
        }
    }
}

int namedRank(const Program& program, Bits address) {
    // An index a little below 0 is still counted to its own block.
    constexpr Bits start = (Bits{1} << (sharedWindowBits - 1)) - 4096;
    const Bits part = (lowBits(address, sharedWindowBits) - start) >> rankShift;
    return program.reachesOtherBlocks && part <= namedRanks ? static_cast<int>(part) - 1 : -1;
}

Bits withoutRank(const Program& program, Bits address) {
    return address - (static_cast<Bits>(namedRank(program, address) + 1) << rankShift);
}

Bits inRank(const Program& program, Bits address, Bits rank) {
    return withoutRank(program, address) + ((std::min<Bits>(rank, namedRanks - 1) + 1) << rankShift);
}

} // namespace gg::sim
