#include "core/device/occupancy.h"

#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/device/clusters.h"
#include "core/device/limits.h"
#include "core/device/memory_model.h"

namespace gg {
namespace {

constexpr int registerUnit = 8; // Per thread: a warp gets its registers in units of 256.

std::optional<int> registerLimit(const DeviceInfo& device, std::int64_t registersPerWarp, std::int64_t warps) {
    if (registersPerWarp == 0) return std::nullopt;
    // Each scheduler has its share of the registers, and a warp cannot straddle two.
    return static_cast<int>(device.registersPerSm / model::schedulers / registersPerWarp * model::schedulers / warps);
}

std::optional<int> barrierLimit(const DeviceInfo& device, int barriers) {
    if (device.major < 9 || barriers == 0) return std::nullopt;
    const bool twoPerSlot = device.major <= 10 && device.architecture() != 101;
    return device.blocksPerSm * (twoPerSlot ? 2 : 1) / barriers;
}

} // namespace

std::vector<Limit> Occupancy::limiters() const {
    auto tightest = limits;
    std::erase_if(tightest, [&](const Limit& limit) { return limit.blocks != blocksPerSm; });
    return tightest;
}

Occupancy occupancyOf(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape) {
    const std::int64_t warps = shape.warpsPerBlock();
    const std::int64_t registersPerWarp = roundUp(kernel.registers, registerUnit) * threadsPerWarp;
    const std::int64_t sharedUnit = device.major < 8 ? 256 : 128;

    Occupancy result;
    result.registersPerBlock = registersPerWarp * warps;
    result.sharedPerBlock = roundUp(kernel.sharedBytes + shape.sharedBytes + device.sharedReservedPerBlock, sharedUnit);
    std::optional<int> sharedLimit;
    if (result.sharedPerBlock > 0) sharedLimit = static_cast<int>(device.sharedPerSm / result.sharedPerBlock);
    result.limits = {{"warps", translated("Warps"), static_cast<int>(device.warpsPerSm() / warps)},
                     {"registers", translated("Registers"), registerLimit(device, registersPerWarp, warps)},
                     {"shared", translated("Shared memory"), sharedLimit},
                     {"blocks", translated("Block slots"),
                      shape.hasClusters() ? std::min(device.blocksPerSm, clusteredBlocksPerSm) : device.blocksPerSm},
                     {"barriers", translated("Barriers"), barrierLimit(device, kernel.barriers)}};
    result.blocksPerSm = device.blocksPerSm;
    for (const auto& limit : result.limits)
        result.blocksPerSm = std::min(result.blocksPerSm, limit.blocks.value_or(result.blocksPerSm));
    result.blocksPerGpu = shape.hasClusters()
                              ? clustersThatFit(device, result.blocksPerSm, shape.cluster) * shape.cluster.volume()
                              : std::int64_t{result.blocksPerSm} * device.smCount;
    result.warpsPerSm = result.blocksPerSm * static_cast<int>(warps);
    return result;
}

RegisterRange equivalentRegisters(const DeviceInfo& device, int registers) {
    const auto warpsThatFit = [&](int count) {
        const auto limit = registerLimit(device, roundUp(count, registerUnit) * threadsPerWarp, 1);
        return std::min(device.warpsPerSm(), limit.value_or(device.warpsPerSm()));
    };
    RegisterRange range{registers, registers};
    while (range.least > 0 && warpsThatFit(range.least - 1) == warpsThatFit(registers)) --range.least;
    while (range.most < maxRegistersPerThread && warpsThatFit(range.most + 1) == warpsThatFit(registers)) ++range.most;
    return range;
}

} // namespace gg
