#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <optional>
#include <string>

namespace gg {

/// "sim:h100" for "ssh:HOST/sim:h100", which simulates on another computer.
inline std::string withoutHost(const std::string& id) { return id.substr(id.find('/') + 1); }
inline bool isPresetId(const std::string& id) { return withoutHost(id).starts_with("sim:"); }

/// The toy GPU is simulated like a preset, but no such product exists.
constexpr const char* toyGpuId = "sim:toy";
inline bool isToyId(const std::string& id) { return withoutHost(id).starts_with(toyGpuId); }

/// What `gridglass calibrate` has measured of a card, for the model of time.
struct Calibration {
    double l2LatencyNs = 0, memoryLatencyNs = 0;
    double l2GbPerSecond = 0, memoryGbPerSecond = 0;
    GG_FIELDS(l2LatencyNs, memoryLatencyNs, l2GbPerSecond, memoryGbPerSecond)

    bool operator==(const Calibration&) const = default;
};

/// A GPU's description: from the driver for a real one, from resources/gpus.json for a preset.
struct DeviceInfo {
    std::string id; ///< What --device takes
    std::string name;
    int major = 0, minor = 0;
    int smCount = 0;
    int threadsPerSm = 0;
    int blocksPerSm = 0;
    int registersPerSm = 65536;
    std::int64_t sharedPerSm = 0;
    /// The most that a block can have once its kernel has asked for more than 48 KiB.
    std::int64_t sharedPerBlock = 0;
    std::int64_t sharedReservedPerBlock = 0;
    std::int64_t l1Bytes = 0; ///< L1, texture cache and shared memory together; 0 if not known
    std::int64_t l2Bytes = 0;
    std::int64_t constantBytes = 65536;
    std::int64_t memoryBytes = 0;
    double memoryGbPerSecond = 0; ///< The peak that the memory's clock and bus allow
    int clockMhz = 0;
    std::string driverVersion; ///< The CUDA version that the driver supports; empty for a preset
    int copyEngines = 0;
    bool hasWatchdog = false;
    int memoryBusBits = 0;                  ///< 0 in a trace that does not record it
    int gpcCount = 0;                       ///< The groups of SMs that clusters stay within; 0 if not known
    std::optional<Calibration> calibration; ///< Only of a preset that was made from a real card
    GG_FIELDS(id, name, major, minor, smCount, threadsPerSm, blocksPerSm, registersPerSm, sharedPerSm, sharedPerBlock,
              sharedReservedPerBlock, l1Bytes, l2Bytes, constantBytes, memoryBytes, memoryGbPerSecond, clockMhz,
              driverVersion, copyEngines, hasWatchdog, memoryBusBits, gpcCount, calibration)

    int architecture() const { return 10 * major + minor; }
    /// CUDA 13 compiles for nothing before Turing, so a V100 gets Turing's code and an estimate of its registers.
    int compiledArchitecture() const { return architecture() < 75 ? 75 : architecture(); }
    bool hasClusters() const { return major >= 9; }
    int warpsPerSm() const { return threadsPerSm / 32; }
    std::string computeCapability() const { return std::to_string(major) + "." + std::to_string(minor); }
    bool isPreset() const { return isPresetId(id); }
    bool isToy() const { return isToyId(id); }
    int ordinal() const { return std::stoi(id.substr(id.rfind(':') + 1)); }
    bool operator==(const DeviceInfo&) const = default;
};

/// What the assembler gave a kernel.
struct KernelResources {
    int registers = 0;            ///< Per thread
    std::int64_t sharedBytes = 0; ///< Static, per block
    int barriers = 0;
    std::int64_t localBytes = 0; ///< Stack and spills, per thread
    std::int64_t spillBytes = 0;
    std::int64_t constantBytes = 0; ///< The __constant__ variables that it uses
    GG_FIELDS(registers, sharedBytes, barriers, localBytes, spillBytes, constantBytes)

    bool operator==(const KernelResources&) const = default;
};

} // namespace gg
