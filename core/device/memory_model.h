#pragma once

#include "core/device/device_info.h"

#include <algorithm>

namespace gg::model {

/// What the models of time, of the caches and of an SM's warps all assume. The constants were fitted on Hopper,
/// and the functions hold what NVIDIA has published about how other chips differ.

constexpr int schedulers = 4;
constexpr double sharedLatency = 28, l1Latency = 35, l2Latency = 330, memoryLatency = 850; // Cycles
constexpr double l2BytesPerSmCycle = 22, linkBytesPerCycle = 64;
constexpr double atomicInterval = 1.5;  // Cycles between atomics on one line of L2
constexpr double l2WriteInterval = 4.2; // Cycles between one SM's requests, when all SMs write
constexpr double memoryEfficiency = 0.88;
constexpr double copySetUpNs = 4000;

/// Cycles between two turns at shared memory and L1. Turing's pipe carries 64 bytes a cycle, and the others' 128.
inline double wavefrontInterval(const DeviceInfo& device) { return device.architecture() == 75 ? 2.6 : 1.3; }

/// Cycles between a scheduler's instructions on floats. Up to the A100 an SM has 64 lanes for them, and later 128.
inline int floatInterval(const DeviceInfo& device) { return device.architecture() <= 80 ? 2 : 1; }

/// Cycles of one scheduler's tensor core for so many flops on elements of that width. With halves, it makes 512
/// products a cycle on Hopper and a B200, 256 on an A100 and 128 on the others.
inline double tensorCycles(const DeviceInfo& device, double flops, int bits) {
    const int products = device.major == 9 || device.major == 10 ? 512 : device.architecture() == 80 ? 256 : 128;
    return flops / 2 * bits / 16 / products;
}

/// The share of a launch's data that a warm L2 does not hold. On an A100 and on Hopper, each half of L2 keeps its own
/// copy of what its SMs read, so only data that fits in half is safe.
inline double spilledShare(const DeviceInfo& device, double footprintBytes) {
    const int copies = device.architecture() == 80 || device.architecture() == 90 ? 2 : 1;
    return std::clamp(copies * footprintBytes / static_cast<double>(std::max<std::int64_t>(device.l2Bytes, 1)) - 1, 0.0,
                      1.0);
}

} // namespace gg::model
