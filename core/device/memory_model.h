#pragma once

#include "core/device/occupancy.h"

#include <algorithm>
#include <cmath>

namespace gg::model {

/// What the models of time, of the caches and of an SM's warps all assume. The constants were fitted on Hopper,
/// and the functions hold what NVIDIA has published about how other chips differ.

constexpr int schedulers = 4;
constexpr double sharedLatency = 28, l1Latency = 45, l2Latency = 300, memoryLatency = 660; // Cycles
constexpr double l2BytesPerSmCycle = 22, linkBytesPerCycle = 64;
constexpr double atomicInterval = 1.36; // Cycles between atomics at one unit of L2
constexpr double l2WriteInterval = 4.2; // Cycles between one SM's requests, when all SMs write
constexpr double pipeInterval = 1.11;
constexpr double memoryEfficiency = 0.88;
constexpr double copySetUpNs = 4000;

/// Cycles between two turns at shared memory and L1. Turing's pipe carries 64 bytes a cycle, and the others' 128.
inline double wavefrontInterval(const DeviceInfo& device) {
    return device.architecture() == 75 ? 2 * pipeInterval : pipeInterval;
}

/// Cycles between a scheduler's instructions on floats. Up to the A100 an SM has 64 lanes for them, and later 128.
inline int floatInterval(const DeviceInfo& device) { return device.architecture() <= 80 ? 2 : 1; }

/// Cycles of one scheduler's tensor core for so many flops on elements of that width. With halves, it makes 512
/// products a cycle on Hopper and a B200, 256 on an A100 and 128 on the others.
inline double tensorCycles(const DeviceInfo& device, double flops, int bits) {
    const int products = device.major == 9 || device.major == 10 ? 512 : device.architecture() == 80 ? 256 : 128;
    return flops / 2 * bits / 16 / products;
}

/// The figures above, scaled by how a calibrated card has fared against the H100 in the microbenchmarks.
struct MemorySpeeds {
    explicit MemorySpeeds(const DeviceInfo& device) : memoryBytesPerNs(memoryEfficiency * device.memoryGbPerSecond) {
        constexpr double h100L2Latency = 271, h100MemoryLatency = 661, h100L2BytesPerSmCycle = 31;
        if (!device.calibration) return;
        const double cyclesPerNs = device.clockMhz / 1000.0;
        l2Latency *= device.calibration->l2LatencyNs * cyclesPerNs / h100L2Latency;
        memoryLatency *= device.calibration->memoryLatencyNs * cyclesPerNs / h100MemoryLatency;
        l2Factor = device.calibration->l2GbPerSecond / (cyclesPerNs * device.smCount) / h100L2BytesPerSmCycle;
        memoryBytesPerNs = device.calibration->memoryGbPerSecond;
    }

    double l2Latency = model::l2Latency, memoryLatency = model::memoryLatency;
    double l2Factor = 1; ///< For its bandwidth
    double memoryBytesPerNs;
};

/// What shared memory leaves of an SM's L1.
inline std::int64_t l1Room(const DeviceInfo& device, const Occupancy& occupancy) {
    return std::max<std::int64_t>(16 << 10, std::max(device.l1Bytes, device.sharedPerSm) -
                                                occupancy.sharedPerBlock * occupancy.blocksPerSm);
}

/// On an A100 and on Hopper, each half of L2 keeps its own copy of what its SMs use, so only half is safe.
inline double l2Room(const DeviceInfo& device) {
    const bool hasHalves = device.architecture() == 80 || device.architecture() == 90;
    return static_cast<double>(std::max<std::int64_t>(device.l2Bytes, 1)) / (hasHalves ? 2 : 1);
}

/// The share of the uses of local memory that miss a cache, if the threads behind that cache have so much of it.
inline double localMissShare(double localBytes, double cacheBytes) {
    return std::max(0.0, 1 - cacheBytes / std::max(localBytes, 1.0));
}

/// The share of a launch's global data that a warm L2 does not hold. Hopper's curves were measured: its L2 lets go of
/// written data before it is full, and then keeps a part of it for longer than of data that is only read.
inline double spilledShare(const DeviceInfo& device, double footprintBytes, double writtenBytes) {
    const double fill = footprintBytes / l2Room(device);
    const auto rise = [fill](double from, double to) { return std::clamp((fill - from) / (to - from), 0.0, 1.0); };
    if (device.architecture() != 90) return rise(1, 2);
    const double ifWritten = 0.22 * rise(0.6, 0.96) + 0.36 * rise(0.96, 1.07) + 0.42 * rise(1.07, 1.95);
    return std::lerp(rise(1.08, 1.65), ifWritten, std::min(1.0, 3 * writtenBytes / std::max(footprintBytes, 1.0)));
}

} // namespace gg::model
