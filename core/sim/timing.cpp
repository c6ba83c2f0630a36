#include "core/sim/timing.h"

#include "core/device/memory_model.h"

#include <algorithm>
#include <cmath>

namespace gg::sim {
namespace {

// In cycles. This holds for every kernel, and was fitted on Hopper.
constexpr double blockSetUp = 250;

} // namespace

TimeModel::TimeModel(const DeviceInfo& device, const Residence&, const Execution& execution)
    : nsPerCycle_(1000.0 / device.clockMhz), cyclesPerWavefront_(model::wavefrontInterval(device)) {
    double sectors = 1;
    double loadSectors = 1;
    double atomics = 1;
    for (const auto& cost : execution.costs) {
        sectors += cost.l2Sectors;
        loadSectors += cost.l2LoadSectors;
        atomics += cost.atomics;
    }
    // The caches are warm, so data that fits in L2 is there. Of data that does not, each sector is moved once each way.
    const Footprint& footprint = execution.footprint;
    const double spilled = model::spilledShare(device, 32 * static_cast<double>(footprint.sectors));
    const auto shareOf = [&](std::int64_t moved, double asked) {
        return std::min(1.0, spilled * static_cast<double>(moved) / asked);
    };
    const double missShare = shareOf(footprint.read + footprint.written, sectors);
    // Only loads count here, or wasteful stores would shorten the wait for a load.
    memoryLatency_ = std::lerp(model::l2Latency, model::memoryLatency, shareOf(footprint.read, loadSectors));

    const double smsAtWork = std::min<double>(device.smCount, static_cast<double>(execution.costs.size()));
    const double l2Share = std::min(model::linkBytesPerCycle, model::l2BytesPerSmCycle * device.smCount / smsAtWork);
    const double memoryShare = model::memoryEfficiency * device.memoryGbPerSecond * nsPerCycle_ / smsAtWork;
    cyclesPerSector_ = 32 * std::max(1 / l2Share, missShare / memoryShare);
    cyclesPerWrite_ = model::l2WriteInterval * smsAtWork / device.smCount;
    cyclesPerAtomic_ = model::atomicInterval * static_cast<double>(footprint.hottestAtomics) / atomics * smsAtWork;
}

Demand TimeModel::demandOf(const BlockCost& cost) const {
    const double inSm = std::max<double>(cost.issue / model::schedulers, cost.wavefronts * cyclesPerWavefront_);
    const double busy = std::max(
        {inSm, cost.l2Sectors * cyclesPerSector_, cost.l2Writes * cyclesPerWrite_, cost.atomics * cyclesPerAtomic_});
    const double waiting = blockSetUp + cost.latency +
                           cost.loads * std::lerp(model::l1Latency, memoryLatency_, static_cast<double>(cost.l1Misses));
    // A block's warps overlap some of their work with each other's waiting.
    return {std::sqrt(waiting * waiting + busy * busy) * nsPerCycle_, busy * nsPerCycle_};
}

std::int64_t copyNs(const DeviceInfo& device, std::size_t bytes) {
    constexpr std::array speeds{12.0, 24.0, 48.0}; // Turing has PCIe 3.0, Ampere and Ada 4.0, and later GPUs 5.0.
    const double bytesPerNs = speeds[std::clamp(device.major - 7, 0, 2)];
    return std::llround(model::copySetUpNs + static_cast<double>(bytes) / bytesPerNs);
}

} // namespace gg::sim
