#pragma once

#include "core/device/occupancy.h"
#include "core/device/recording.h"
#include "core/sim/grid.h"

namespace gg::sim {

/// How long a block would take with an SM to itself, and how much of that time the SM's busiest unit works for it.
struct Demand {
    double aloneNs, busyNs;
};

/// How a kernel's blocks sit on an SM.
struct Residence {
    Occupancy occupancy;
    KernelResources resources;
};

/// Turns what blocks did into time, from the device's figures. docs/simulator.md explains the model.
class TimeModel {
public:
    TimeModel(const DeviceInfo& device, const Residence& residence, const Execution& execution);

    Demand demandOf(const BlockCost& cost) const;

private:
    double nsPerCycle_, warps_;
    double sharedByBlocks_;              ///< The share of a block's misses in L1 that another block has fetched already
    double inMemory_;                    ///< The share of the sectors asked of L2 that go on to global memory
    double localMisses_, localInMemory_; ///< The shares of local memory that L1 and L2 have no room for
    double memoryLatency_,
        localLatency_; ///< Cycles for a load that misses L1, and what misses add to one of local memory
    double cyclesPerWavefront_, cyclesPerWriteRequest_, cyclesPerAtomic_;
    double cyclesPerRead_, cyclesPerWrite_, cyclesInMemory_, cyclesOverPcie_; ///< For a sector, with one SM's share
};

/// A copy between pinned host memory and the device.
std::int64_t copyNs(const DeviceInfo& device, std::size_t bytes);

/// The share of an SM that a block of an earlier kernel still has.
struct HeldRoom {
    int sm;
    std::int64_t untilNs;
    double share;
};

/// Places each block on the SM with the most room, or each cluster in the GPC with the most, and shares each SM among
/// its blocks, the oldest first.
std::vector<BlockRecord> schedule(const DeviceInfo& device, const Residence& residence, const Execution& execution,
                                  std::vector<HeldRoom> held = {});

} // namespace gg::sim
