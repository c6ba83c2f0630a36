#pragma once

#include "core/device/device_info.h"
#include "core/device/recording.h"
#include "core/launch/shape.h"

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

namespace gg {

/// A kernel as the client prepared it, so that the worker needs no compiler.
struct KernelImage {
    std::string entry;
    std::string plain, probed;        ///< Cubins
    bool countsCycles = false;        ///< Whether the probes also read %clock64
    bool isCooperative = false;       ///< Whether it synchronizes the whole grid
    std::vector<std::string> globals; ///< __device__ variables, which are reset before each run
    GG_FIELDS(entry, plain, probed, countsCycles, isCooperative, globals)

    bool operator==(const KernelImage&) const = default;
};

struct RecordOptions {
    double timeoutSeconds = 10;
    /// For benchmarks: how often to time the plain and the probed kernel. 0 chooses by the kernel's length.
    int rounds = 0;
    /// For benchmarks: launches between one pair of events, with no restoring between them.
    int launchesPerRound = 1;
    /// For tests: rounds the timer down to this step, as an older GPU's would be.
    std::int64_t timerRoundingNs = 0;
    GG_FIELDS(timeoutSeconds, rounds, launchesPerRound, timerRoundingNs)
};

/// A kernel went wrong. The device cannot be used again in this process.
class KernelFault : public std::runtime_error {
public:
    KernelFault(std::string faultKind, const std::string& message)
        : std::runtime_error(message), kind(std::move(faultKind)) {}
    std::string kind;
};

/// Memory on a device or on the host, freed with its last owner.
struct Memory {
    std::shared_ptr<char> pointer;
    std::size_t size = 0;

    std::span<char> bytes() const { return {pointer.get(), size}; }
};

/// Something that runs kernels. Calls throw Refusal or KernelFault.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual const DeviceInfo& info() const = 0;
    virtual std::int64_t timerStepNs() const = 0;

    virtual Memory allocate(std::size_t bytes) = 0;
    virtual Memory allocatePinned(std::size_t bytes) = 0;
    /// Copies between any two kinds of memory. Returns how long that took, in nanoseconds.
    virtual std::int64_t copy(char* to, const char* from, std::size_t bytes) = 0;

    /// Records one launch. The device may run the kernel several times, and calls `restore` before each; memory is
    /// left as the last run, which is the recorded one, leaves it. `arguments` holds each parameter's bytes.
    virtual Recording record(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                             const RecordOptions& options, const std::function<void()>& restore) = 0;
};

} // namespace gg
