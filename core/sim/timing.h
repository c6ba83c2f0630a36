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
    double nsPerCycle_;
    double memoryLatency_;   ///< Cycles for a load that misses L1
    double cyclesPerSector_; ///< Of one SM's share of L2 and of memory
    double cyclesPerWavefront_, cyclesPerWrite_, cyclesPerAtomic_;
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
