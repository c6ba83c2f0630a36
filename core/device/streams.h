#pragma once

#include "core/device/children.h"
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
    std::uint32_t value = 0; ///< Of a fill, which has no `from`
    bool isPrefetch = false; ///< Of managed memory, which is at both ends
    int valueBytes = 1;

    std::size_t bytes() const { return width * height * depth; }
};

struct KernelCall {
    int module = 0;
    std::string entry;
    KernelResources resources;
    Shape shape;
    std::vector<std::string> arguments;
    bool isCooperative = false;
    bool prints = false;                           ///< Whether the kernel may call printf
    std::optional<std::vector<MachineHint>> hints; ///< For the simulator
    const LaunchChecks* checks = nullptr;
    const RuntimeAnswers* answers = nullptr;
    const QueuedChild* child = nullptr; ///< Set if a simulated kernel has queued this one

    /// Tells it from the calls of its module's other kernels, and from those with another shape.
    std::string name() const { return entry + chevronText(shape); }
};

/// What the simulator can tell of a launch as soon as it is queued.
struct LaunchOutcome {
    CheckReport report;
    std::optional<KernelFault> fault;
    std::int64_t instructions = 0;
    bool hasPrinted = false;
    bool isEstimate = false;           ///< If so, it has left memory as it was.
    std::vector<QueuedChild> children; ///< In the order of their calls
};

/// A call of the CUDA runtime API.
struct HostCall {
    std::string name;
    std::int64_t startNs = 0, endNs = 0;
    std::string error;
    GG_FIELDS(name, startNs, endNs, error)
};

/// The number of a transfer that is Gridglass's own, and gets no timing.
constexpr std::int64_t unrecorded = -1;

/// When one transfer, launch or library call ran.
struct Timing {
    std::int64_t number = 0; ///< All are numbered together, in the order of the calls.
    std::int64_t startNs = 0, durationNs = 0;
    std::vector<BlockRecord> blocks;
    std::int64_t instructions = 0;
    std::int64_t sampledBlocks = 0; ///< If not 0, only so many blocks ran, and their results were dropped.
    GG_FIELDS(number, startNs, durationNs, blocks, instructions, sampledBlocks)
};

/// A program's trace keeps the blocks of its launches until it has so many.
constexpr std::int64_t mostProgramBlocks = 1 << 22;

/// A grid that a kernel has launched on a GPU, or has failed to.
struct RecordedChild {
    ChildLaunch launch;                     ///< Its parent's operation is the one that the host has launched.
    std::optional<std::size_t> parentChild; ///< Set if the parent is itself an earlier one of these
    int error = 0;
    Timing timing;
};

/// What a device has recorded since it was last asked.
struct Collected {
    std::vector<Timing> timings;
    std::vector<RecordedChild> children;
    std::int64_t lostChildren = 0;   ///< Those for which there was no room
    std::vector<PageMove> pageMoves; ///< Their offsets are addresses, since only the runtime knows the buffers.
};

/// Pages of managed memory that the host must fetch before it writes them.
struct AwayPages {
    std::span<const char> memory;
    bool isReadable = false;
};

enum class PageAdvice {
    ReadMostly,
    NotReadMostly,
    PreferHost,
    PreferDevice,
    PreferNeither,
    MapOnDevice,
    UnmapOnDevice
};

/// On a GPU this queues a library's work on the driver's stream. On the simulator it gets null, and does the work.
using LibraryRun = std::function<void(void* driversStream)>;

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
    /// Device memory from the pool. It is freed in the order of the stream that `releaseOn` last named, if any did.
    virtual Memory allocateOn(int, std::size_t bytes, const std::string& name) {
        return allocate(bytes, MemoryKind::Device, name);
    }
    virtual void releaseOn(int, const Memory&) {}
    /// How much the pool keeps of what has been freed.
    virtual void setPooledBytes(std::uint64_t) {}
    /// Where the host finds the simulator's memory. On a GPU it gives the address itself.
    virtual char* onHost(const char* address) const { return const_cast<char*>(address); }
    virtual std::int64_t freeBytes() const = 0;
    virtual void setPendingLaunches(std::size_t) {}
    virtual void setHeapBytes(std::size_t bytes) = 0;
    virtual void setStackBytes(std::size_t bytes) = 0;
    /// The simulator needs no buffer for printf.
    virtual void setPrintBytes(std::size_t) {}
    virtual Texture createTexture(const TextureLayout& layout, const char* texels) = 0;

    virtual void advise(std::span<const char> managed, PageAdvice advice) = 0;
    /// Whether `collect` gives the moves of managed memory's pages.
    virtual bool followsPages() const { return true; }
    /// These two are for the simulator's model of managed memory. The second returns the pages that it has fetched.
    virtual std::vector<AwayPages> awayFromHost() const { return {}; }
    virtual std::optional<AwayPages> touchOnHost(std::span<const char>, bool /*writes*/, const SourceLine&) {
        return std::nullopt;
    }

    /// Takes a probed cubin, or PTX for the simulator, and returns the module's number. The probes know a child by its
    /// place among the `entries`.
    virtual int load(const std::string& code, const std::vector<std::string>& entries) = 0;
    /// Empty if the module has no such variable.
    virtual std::span<char> variable(int module, const std::string& name) = 0;

    /// A blocking stream and the default stream wait for each other. Returns its number.
    virtual int addStream(bool isBlocking, int priority) = 0;
    /// The work that is queued on it still runs.
    virtual void removeStream(int) {}
    virtual void transfer(int stream, std::int64_t number, const Transfer& transfer) = 0;
    /// A GPU tells nothing.
    virtual std::optional<LaunchOutcome> launch(int stream, std::int64_t number, const KernelCall& call) = 0;
    /// How many of the launch's clusters run at once, if a driver can be asked.
    virtual std::optional<int> activeClusters(const KernelCall&) { return std::nullopt; }
    virtual void callLibrary(int stream, std::int64_t number, const LibraryRun& run,
                             const std::vector<std::span<const char>>& operands) = 0;
    /// Returns what a graph gives `callLibrary` in place of `run`, as often as it likes.
    virtual LibraryRun setAside(LibraryRun run) { return run; }
    /// Launches all that `queueNodes` queues as one graph. Other streams must branch from the given one, and join it
    /// again. `built` keeps what the device has made of it, and `isRepeat` promises the same work as the last time.
    virtual void launchGraph(int stream, std::shared_ptr<void>& built, bool isRepeat,
                             const std::function<void()>& queueNodes) = 0;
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
    virtual Collected collect() = 0;
};

} // namespace gg
