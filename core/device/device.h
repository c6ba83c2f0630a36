#pragma once

#include "core/detail/machine_hints.h"
#include "core/device/checks.h"
#include "core/device/device_info.h"
#include "core/device/recording.h"
#include "core/launch/tensor_map.h"
#include "core/launch/texture.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

namespace gg {

/// A kernel as the client prepared it, so that the worker needs no compiler.
struct KernelImage {
    std::string entry;
    std::string plain, probed;        ///< Cubins. The simulator gets PTX in `plain`, and no probes.
    KernelResources resources;        ///< Of the plain kernel
    bool countsCycles = false;        ///< Whether the probes also read %clock64
    bool isCooperative = false;       ///< Whether it synchronizes the whole grid
    std::vector<std::string> globals; ///< __device__ and __constant__ variables, which are reset before each run
    std::vector<Site> sites;
    std::optional<std::vector<MachineHint>> hints; ///< For the simulator
    GG_FIELDS(entry, plain, probed, resources, countsCycles, isCooperative, globals, sites, hints)

    bool operator==(const KernelImage&) const = default;
};

constexpr double defaultTimeoutSeconds = 10;

struct RecordOptions {
    /// This limits the whole launch. The simulator is slow, so its default limits only the time without progress.
    std::optional<double> timeoutSeconds;
    /// If not 0, the simulator runs only so many blocks, and takes the others to cost what their neighbours did.
    std::int64_t sampleBlocks = 0;
    /// The simulator adds this to its run. A GPU records it in place of the blocks, and needs the detail probes.
    std::optional<DetailOptions> detail;
    /// Only the simulator checks for hazards.
    bool checksHazards = false;
    /// How many host threads the simulator uses. With 0, it uses one for each core.
    unsigned threads = 0;
    /// For benchmarks: how often to time the plain and the probed kernel. 0 chooses by the kernel's length.
    int rounds = 0;
    /// For benchmarks: launches between one pair of events, with no restoring between them.
    int launchesPerRound = 1;
    /// For tests: rounds the timer down to this step, as an older GPU's would be.
    std::int64_t timerRoundingNs = 0;
    /// The simulator stops a launch soon after so many warp instructions, at the same place on every computer.
    std::optional<std::int64_t> mostInstructions;
    GG_FIELDS(timeoutSeconds, sampleBlocks, detail, checksHazards, threads, rounds, launchesPerRound, timerRoundingNs,
              mostInstructions)
};

/// An argument's buffer on the device.
struct TracedBuffer {
    const char* address = nullptr;
    std::int64_t bytes = 0;
    int elementBytes = 1;
    bool mayBeWritten = true;
    /// Two counts on the host for each element, its reads and its writes. It is empty if they are not counted.
    std::span<std::uint32_t> uses;
    bool isUnset = false;
    std::optional<TextureLayout> texture; ///< Set if the kernel reaches it through the object with this handle
    std::uint64_t handle = 0;
};

/// What a device needs from the owner of the buffers.
struct RecordHooks {
    std::function<void()> restore; ///< Puts the arguments' buffers back as they were before the launch
    std::function<void(const Progress&)> progress;
    std::vector<TracedBuffer> buffers;
    std::map<std::string, std::string>
        variables; ///< The bytes that these start each run with, by their names in the PTX
};

/// A kernel went wrong. A real GPU cannot be used again in this process.
class KernelFault : public std::runtime_error {
public:
    explicit KernelFault(Finding what) : std::runtime_error(what.message), finding(std::move(what)) {}
    KernelFault(FindingKind kind, const std::string& message) : KernelFault(Finding{kind, 0, message}) {}

    Finding finding;
    /// Only the simulator knows these: the address that could not be used, and what it had seen before the fault.
    std::optional<std::uint64_t> address;
    int elementBytes = 1;
    CheckReport before;
};

/// Memory on a device or on the host, freed with its last owner.
struct Memory {
    std::shared_ptr<char> pointer;
    std::size_t size = 0;

    std::span<char> bytes() const { return {pointer.get(), size}; }
};

/// A texture or surface object, destroyed with its last owner.
struct Texture {
    std::uint64_t handle = 0;
    std::shared_ptr<void> owner;
    std::function<void()> reload = [] {};   ///< For when the texels have changed
    std::function<void()> readBack = [] {}; ///< For when a kernel has written to a surface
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

    /// A fault in this memory may be reported under `name`.
    virtual Memory allocate(std::size_t bytes, const std::string& name) = 0;
    virtual Memory allocatePinned(std::size_t bytes) = 0;
    /// The same bytes as the host reaches them, or nothing if it cannot.
    virtual Memory hostView(const Memory&) const { return {}; }
    /// `texels` is device memory, which must hold the texture's contents from now on.
    virtual Texture createTexture(const TextureLayout& layout, const char* texels) = 0;
    /// The bytes of a CUtensorMap, as this device reads them.
    virtual std::string encode(const TensorMap& map) { return map.bytes(); }
    /// Copies between any two kinds of memory. Returns how long that took, in nanoseconds.
    virtual std::int64_t copy(char* to, const char* from, std::size_t bytes) = 0;

    virtual void zero(char* memory, std::size_t bytes) = 0;

    /// Records one launch. The device may run the kernel several times, and restores memory between them; it is
    /// left as the last run, which is the recorded one, leaves it. `arguments` holds each parameter's bytes.
    virtual Recording record(const KernelImage& kernel, const Shape& shape, const std::vector<std::string>& arguments,
                             const RecordOptions& options, const RecordHooks& hooks) = 0;
};

} // namespace gg
