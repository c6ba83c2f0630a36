#include "core/sim/timing.h"

#include "core/device/memory_model.h"

#include <algorithm>
#include <cmath>

namespace gg::sim {
namespace {

// These hold for every kernel, and were fitted on Hopper. Times are in cycles.
constexpr double blockSetUp = 290;
constexpr double issueInterval = 1.14, logicInterval = 0.87; // They turn counts of PTX into those of machine code.
constexpr double chainFactor = 1.1;
constexpr double readBytesPerCycle = 17.6, writeBytesPerCycle = 15.4; // Of L2, for each SM
constexpr double linkWriteBytes = 32;
constexpr double readRequestInterval = 2.3;
constexpr double constantInterval = 2.2, constantLatency = 3.6; // For each address of a request
constexpr double fetchedInTime = 0.5; // The share of what another block fetches that is in L1 when this one asks
constexpr double inTurns = 0.22;      // From 0 to 2: how far a block's work and its waiting fail to overlap

/// Units work side by side, but those that are about equally busy also get in each other's way.
double busiestOf(std::initializer_list<double> cycles) {
    double sum = 0;
    for (const double own : cycles) sum += own * own * own * own * (own * own * own * own);
    return std::sqrt(std::sqrt(std::sqrt(sum)));
}

double pcieBytesPerNs(const DeviceInfo& device) {
    constexpr std::array speeds{12.0, 24.0, 48.0}; // Turing has PCIe 3.0, Ampere and Ada 4.0, and later GPUs 5.0.
    return speeds[std::clamp(device.major - 7, 0, 2)];
}

} // namespace

TimeModel::TimeModel(const DeviceInfo& device, const Residence& residence, const Execution& execution)
    : nsPerCycle_(1000.0 / device.clockMhz), warps_(static_cast<double>(execution.shape.warpsPerBlock())),
      cyclesPerWavefront_(model::wavefrontInterval(device)) {
    double sectors = 1;
    double loadSectors = 1;
    double atomics = 1;
    for (const auto& cost : execution.costs) {
        sectors += cost.l2Sectors;
        loadSectors += cost.l2LoadSectors;
        atomics += cost.atomics;
    }
    const auto blocks = static_cast<double>(execution.costs.size());
    const double smsAtWork = std::min<double>(device.smCount, blocks);
    const Footprint& footprint = execution.footprint;
    const auto bytesOf = [](std::int64_t count) { return sectorBytes * static_cast<double>(count); };

    // L1 was modelled as each block alone would see it, but an SM's blocks all share what fits.
    const auto l1Bytes = static_cast<double>(model::l1Room(device, residence.occupancy));
    sharedByBlocks_ = 2 * bytesOf(footprint.read) > l1Bytes
                          ? 0
                          : std::max(0.0, 1 - static_cast<double>(footprint.read) * smsAtWork / loadSectors);
    const double residents = std::min<double>(residence.occupancy.blocksPerSm, std::ceil(blocks / smsAtWork));
    const double localBytes = static_cast<double>(residence.resources.localBytes) * laneCount * warps_ * residents;
    localMisses_ = model::localMissShare(localBytes, l1Bytes);
    localInMemory_ = model::localMissShare(localBytes * smsAtWork, model::l2Room(device));

    // The caches are warm, so data that fits in L2 is there. Of data that does not, each sector is moved once each way.
    const double spilled = model::spilledShare(device, bytesOf(footprint.sectors), bytesOf(footprint.written));
    const auto shareOf = [&](std::int64_t moved, double asked) {
        return std::min(1.0, spilled * static_cast<double>(moved) / asked);
    };
    inMemory_ = shareOf(footprint.read + footprint.written, sectors);
    // Only loads count here, or wasteful stores would shorten the wait for a load.
    const model::MemorySpeeds speeds(device);
    memoryLatency_ = std::lerp(speeds.l2Latency, speeds.memoryLatency, shareOf(footprint.read, loadSectors));
    localLatency_ = localMisses_ * std::lerp(speeds.l2Latency, speeds.memoryLatency, localInMemory_);

    const double l2Share = speeds.l2Factor * device.smCount / smsAtWork;
    cyclesPerRead_ = sectorBytes / std::min(model::linkBytesPerCycle, readBytesPerCycle * l2Share);
    cyclesPerWrite_ = sectorBytes / std::min(linkWriteBytes, writeBytesPerCycle * l2Share);
    cyclesPerWriteRequest_ = model::l2WriteInterval / l2Share;
    cyclesInMemory_ = sectorBytes * smsAtWork / (speeds.memoryBytesPerNs * nsPerCycle_);
    cyclesOverPcie_ = sectorBytes * smsAtWork / (pcieBytesPerNs(device) * nsPerCycle_);
    cyclesPerAtomic_ = model::atomicInterval / 2 * static_cast<double>(footprint.hottestAtomics) / atomics * smsAtWork;
}

Demand TimeModel::demandOf(const BlockCost& cost) const {
    constexpr double sectorsPerLine = double{lineBytes} / sectorBytes;
    const Work& work = cost.work;
    // L1 writes through, so each store to local memory goes on to L2.
    const double localReads = sectorsPerLine * work.localLoads * localMisses_;
    const double localWrites = sectorsPerLine * work.localStores;
    const double busy = busiestOf(
        {cost.issue * issueInterval / model::schedulers, work.logic * logicInterval / model::schedulers,
         work.reals / model::schedulers, work.special / model::schedulers,
         (cost.wavefronts + work.localLoads + work.localStores) * cyclesPerWavefront_ + work.shuffles,
         cost.constants * constantInterval,
         std::max({(cost.l2LoadSectors * (1 - sharedByBlocks_) + localReads) * cyclesPerRead_ +
                       (cost.l2Sectors - cost.l2LoadSectors + localWrites) * cyclesPerWrite_,
                   cost.l2Reads * (1 - sharedByBlocks_) * readRequestInterval, cost.l2Writes * cyclesPerWriteRequest_,
                   (cost.l2Sectors * inMemory_ + (localReads + localWrites) * localInMemory_) * cyclesInMemory_,
                   cost.hostSectors * cyclesOverPcie_, cost.atomics * cyclesPerAtomic_})});
    constexpr double reloadsAtOnce = 8;
    const double waiting =
        blockSetUp + chainFactor * cost.latency +
        (cost.constants * constantLatency + work.localLoads * localLatency_ / reloadsAtOnce) / warps_ +
        cost.loads * std::lerp(model::l1Latency, memoryLatency_, cost.l1Misses * (1 - fetchedInTime * sharedByBlocks_));
    // A block's warps overlap some of their work with each other's waiting.
    return {std::sqrt(waiting * waiting + busy * busy + inTurns * waiting * busy) * nsPerCycle_, busy * nsPerCycle_};
}

std::int64_t copyNs(const DeviceInfo& device, std::size_t bytes) {
    return std::llround(model::copySetUpNs + static_cast<double>(bytes) / pcieBytesPerNs(device));
}

} // namespace gg::sim
