#include "core/gpu/query.h"

#include "core/gpu/driver.h"

#include <fmt/core.h>

#include <array>

namespace gg {

int countGpus() {
    int count = 0;
    GG_CUDA(cuDeviceGetCount, &count);
    if (count == 0) throw NoGpu("the NVIDIA driver finds no GPU");
    return count;
}

DeviceInfo queryGpu(int ordinal) {
    CUdevice device = 0;
    GG_CUDA(cuDeviceGet, &device, ordinal);
    const auto attribute = [&](CUdevice_attribute which) {
        int value = 0;
        GG_CUDA(cuDeviceGetAttribute, &value, which, device);
        return value;
    };
    std::array<char, 256> name{};
    GG_CUDA(cuDeviceGetName, name.data(), name.size(), device);
    if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED)
        throw Refusal("the compute mode of the {} prohibits running kernels", name.data());
    std::size_t memory = 0;
    GG_CUDA(cuDeviceTotalMem, &memory, device);
    int version = 0;
    GG_CUDA(cuDriverGetVersion, &version);
    // The clock is given in kHz, and the memory makes two transfers in each cycle.
    const double transfersPerSecond = 2e3 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);

    return {.id = fmt::format("gpu:{}", ordinal),
            .name = name.data(),
            .major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
            .minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
            .smCount = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .threadsPerSm = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            .blocksPerSm = attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
            .registersPerSm = attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
            .sharedPerSm = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            .sharedPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            .sharedReservedPerBlock = attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
            .l2Bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
            .constantBytes = attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
            .memoryBytes = static_cast<std::int64_t>(memory),
            .memoryGbPerSecond = transfersPerSecond * attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8e9,
            .clockMhz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
            .driverVersion = fmt::format("{}.{}", version / 1000, version % 1000 / 10),
            .copyEngines = attribute(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT),
            .hasWatchdog = attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
            .memoryBusBits = attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)};
}

std::optional<std::int64_t> queryAttribute(const DeviceInfo& gpu, int attribute) {
    CUdevice device = 0;
    GG_CUDA(cuDeviceGet, &device, gpu.ordinal());
    int value = 0;
    if (driver().cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(attribute), device) != CUDA_SUCCESS)
        return std::nullopt;
    return value;
}

} // namespace gg
