#pragma once

#include "core/device/copy.h"
#include "core/device/device.h"

#include <cstring>
#include <utility>

namespace gg {

enum class MemoryKind { Pageable, Pinned, Device, Managed };

/// One end of a copy: rows that lie `pitch` apart, in slices that lie `slice` apart.
struct Rows {
    char* first = nullptr;
    std::size_t pitch = 0, slice = 0;
    MemoryKind kind = MemoryKind::Pageable;

    char* at(std::size_t y, std::size_t z) const { return first + y * pitch + z * slice; }
};

struct Transfer {
    Rows to, from;
    std::size_t width = 0, height = 1, depth = 1;
    Direction direction = Direction::Fill;
    unsigned char value = 0; ///< Of a fill, which has no `from`
    bool isPrefetch = false; ///< Of managed memory, which is at both ends

    std::size_t bytes() const { return width * height * depth; }
};

struct KernelCall {
    int module = 0;
    std::string entry;
    KernelResources resources;
    Shape shape;
    std::vector<std::string> arguments;
    bool isCooperative = false;
    bool prints = false; ///< Whether the kernel may call printf
    const LaunchChecks* checks = nullptr;
};

/// What the simulator can tell of a launch as soon as it is queued.
struct LaunchOutcome {
    CheckReport report;
    std::optional<KernelFault> fault;
    std::int64_t instructions = 0;
    bool hasPrinted = false;
};

/// A call of the CUDA runtime API.
struct HostCall {
    std::string name;
    std::int64_t startNs = 0, endNs = 0;
    std::string error;
    GG_FIELDS(name, startNs, endNs, error)
};

/// When one transfer or launch ran.
struct Timing {
    std::int64_t number = 0; ///< Transfers and launches are numbered together, in the order of the calls.
    std::int64_t startNs = 0, durationNs = 0;
    std::vector<BlockRecord> blocks;
    std::int64_t instructions = 0;
    GG_FIELDS(number, startNs, durationNs, blocks, instructions)
};

/// A device as a whole program uses it: work is queued on streams and runs once, and memory and variables last. Stream
/// 0 is the legacy default stream. Calls throw Refusal, or KernelFault once a fault has come to light.
class Streams {
public:
    /// A point in a stream.
    using Marker = std::shared_ptr<void>;

    Streams() = default;
    Streams(const Streams&) = delete;
    Streams& operator=(const Streams&) = delete;
    virtual ~Streams() = default;

    virtual std::int64_t timerStepNs() const = 0;
    /// The host's time, on the clock of the timings.
    virtual std::int64_t nowNs() const = 0;
    /// Tells that the host has made a call, which takes time.
    virtual void noteCall() {}

    virtual Memory allocate(std::size_t bytes, MemoryKind kind, const std::string& name) = 0;
    /// Pins the host's own memory for as long as the result lives.
    virtual Memory pin(char* memory, std::size_t bytes) = 0;
    virtual std::int64_t freeBytes() const = 0;
    virtual void setHeapBytes(std::size_t bytes) = 0;
    virtual void setStackBytes(std::size_t bytes) = 0;
    /// The simulator needs no buffer for printf.
    virtual void setPrintBytes(std::size_t) {}
    virtual Texture createTexture(const TextureLayout& layout, const char* texels) = 0;

    /// Takes a probed cubin, or PTX for the simulator, and returns the module's number.
    virtual int load(const std::string& code) = 0;
    /// Empty if the module has no such variable.
    virtual std::span<char> variable(int module, const std::string& name) = 0;

    /// A blocking stream and the default stream wait for each other. Returns its number.
    virtual int addStream(bool isBlocking, int priority) = 0;
    /// The work that is queued on it still runs.
    virtual void removeStream(int) {}
    virtual void transfer(int stream, std::int64_t number, const Transfer& transfer) = 0;
    /// A GPU tells nothing.
    virtual std::optional<LaunchOutcome> launch(int stream, std::int64_t number, const KernelCall& call) = 0;
    /// Sets aside what the memory holds when the stream gets here. The result gives that once the device is idle.
    virtual std::function<std::string()> keep(int stream, std::span<const char> memory) = 0;

    virtual Marker mark(int stream) = 0;
    virtual void waitFor(int stream, const Marker& marker) = 0;
    virtual bool isIdle(int stream) = 0;
    virtual bool hasPassed(const Marker& marker) = 0;
    virtual void await(const Marker& marker) = 0;
    virtual double nsBetween(const Marker& first, const Marker& second) = 0;
    virtual void awaitAll() = 0;

    /// On a GPU: how often kernels have called printf, as far as their timings have been collected.
    virtual std::int64_t printCalls() const { return 0; }

    /// Whether `collect` would return at once.
    virtual bool canCollect() = 0;
    /// The timings that it has not given yet.
    virtual std::vector<Timing> collect() = 0;
};

} // namespace gg
