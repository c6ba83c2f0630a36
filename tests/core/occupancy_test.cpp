#include "core/device/limits.h"
#include "core/device/occupancy.h"
#include "core/device/presets.h"
#include "tests/support/catch.h"

#include <cuda_occupancy.h>

namespace gg::test {
namespace {

cudaOccResult nvidiasAnswer(const DeviceInfo& device, const KernelResources& kernel, const Shape& shape) {
    cudaOccDeviceProp properties;
    properties.computeMajor = device.major;
    properties.computeMinor = device.minor;
    properties.maxThreadsPerBlock = maxThreadsPerBlock;
    properties.maxThreadsPerMultiprocessor = device.threadsPerSm;
    properties.regsPerBlock = properties.regsPerMultiprocessor = device.registersPerSm;
    properties.warpSize = threadsPerWarp;
    properties.sharedMemPerBlock = 49152;
    properties.sharedMemPerMultiprocessor = device.sharedPerSm;
    properties.sharedMemPerBlockOptin = device.sharedPerBlock;
    properties.reservedSharedMemPerBlock = device.sharedReservedPerBlock;
    properties.numSms = device.smCount;
    cudaOccFuncAttributes function;
    function.maxThreadsPerBlock = maxThreadsPerBlock;
    function.numRegs = kernel.registers;
    function.numBlockBarriers = kernel.barriers;
    function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    function.maxDynamicSharedSizeBytes = device.sharedPerBlock;
    const cudaOccDeviceState state;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &function, &state,
                                                static_cast<int>(shape.block.volume()),
                                                shape.sharedBytes) != CUDA_OCC_SUCCESS)
        result.activeBlocksPerMultiprocessor = -1;
    // When barriers are the tightest limit, the header still flags the next tightest too.
    if (result.blockLimitBarriers <
        std::min({result.blockLimitRegs, result.blockLimitSharedMem, result.blockLimitWarps, result.blockLimitBlocks}))
        result.limitingFactors = OCC_LIMIT_BARRIERS;
    return result;
}

unsigned limiterBits(const Occupancy& occupancy) {
    static const std::map<std::string_view, unsigned> bits{{"warps", OCC_LIMIT_WARPS},
                                                           {"registers", OCC_LIMIT_REGISTERS},
                                                           {"shared", OCC_LIMIT_SHARED_MEMORY},
                                                           {"blocks", OCC_LIMIT_BLOCKS},
                                                           {"barriers", OCC_LIMIT_BARRIERS}};
    unsigned all = 0;
    for (const auto& limit : occupancy.limiters()) all |= bits.at(limit.id);
    return all;
}

TEST_CASE("Occupancy and its limiters are those of cuda_occupancy.h, for every preset") {
    REQUIRE(presets().size() == 10);
    for (const auto& device : presets()) {
        for (int threads = 1; threads <= 1024; threads += 31) {
            for (int registers = 0; registers <= 255; registers += 5) {
                for (const auto shared : std::initializer_list<std::int64_t>{
                         0, 1, 2049, 16384, 49153, device.sharedPerBlock, device.sharedPerBlock + 1}) {
                    const KernelResources kernel{.registers = registers,
                                                 .barriers = std::array{0, 1, 3, 16}[(threads + registers) % 4]};
                    const Shape shape{{}, {threads}, shared};
                    const auto ours = occupancyOf(device, kernel, shape);
                    const auto theirs = nvidiasAnswer(device, kernel, shape);
                    if (ours.blocksPerSm == theirs.activeBlocksPerMultiprocessor &&
                        limiterBits(ours) == theirs.limitingFactors)
                        continue;
                    CAPTURE(device.id, threads, registers, shared, kernel.barriers);
                    REQUIRE(ours.blocksPerSm == theirs.activeBlocksPerMultiprocessor);
                    REQUIRE(limiterBits(ours) == theirs.limitingFactors);
                }
            }
        }
    }
}

TEST_CASE("Equivalent register counts give the same occupancy at every block size") {
    for (const auto& device : presets()) {
        for (const int registers : {10, 32, 33, 64, 100, 255}) {
            const auto [least, most] = equivalentRegisters(device, registers);
            for (int threads = 32; threads <= 1024; threads += 32) {
                const auto blocks = [&](int count) {
                    return occupancyOf(device, {.registers = count}, {{}, {threads}}).blocksPerSm;
                };
                REQUIRE(blocks(least) == blocks(most));
            }
        }
    }
    CHECK(equivalentRegisters(preset("sim:h100"), 10).most == 32);
}

TEST_CASE("An impossible launch is explained with its numbers") {
    CHECK_THROWS_WITH(checkShape({{}, {64, 64}}), "a block of 64×64 is 4,096 threads and the limit is 1,024");
    CHECK_THROWS_WITH(checkShape({{}, {1, 1, 65}}), "block.z is 65 and the limit is 64");
    CHECK_THROWS_WITH(checkShape({{1, 65536}, {}}), "grid.y is 65,536 and the limit is 65,535");
    CHECK_THROWS_WITH(checkShape({maxGrid, {}}), has("records at most"));
    CHECK_THROWS_WITH(checkFit(preset("sim:t4"), {}, {{}, {}, 65537}), has("more than the 65,536"));
    CHECK_THROWS_WITH(checkFit(preset("sim:t4"), {.registers = 65}, {{}, {1024}}), has("enough for 896 threads"));
}

} // namespace
} // namespace gg::test
