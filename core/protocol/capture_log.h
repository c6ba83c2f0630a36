#pragma once

#include "core/device/streams.h"
#include "core/protocol/messages.h"

/// What Gridglass tells a program's runtime library, and what that writes down as the program runs.
namespace gg::capture {

/// The environment variable that names a folder with the file "setup". The runtime adds the file "log" there.
constexpr const char* folderVariable = "GRIDGLASS_CAPTURE";
/// A named pipe in that folder. A byte on it asks the runtime to write down all that it has and to send SIGINT.
constexpr const char* interruptPipe = "interrupt";
/// Another named pipe there. While a launch is simulated, its Progress comes over it ten times a second, and
/// once more without any blocks when it has ended.
constexpr const char* progressPipe = "progress";
/// A variable of this name and a number marks the PTX of each source.
constexpr std::string_view sourceMark = "gridglass_source_";

/// The program is linked so that its calls of these go through the runtime: those that read a clock, and those that
/// hand memory to the system. core/runtime/api_wrapped.cpp has each.
inline constexpr std::array wrappedFunctions{"clock",
                                             "clock_gettime",
                                             "gettimeofday",
                                             "omp_get_wtime",
                                             "_ZNSt6chrono3_V212steady_clock3nowEv",
                                             "_ZNSt6chrono3_V212system_clock3nowEv",
                                             "read",
                                             "pread",
                                             "write",
                                             "pwrite",
                                             "fread",
                                             "fwrite",
                                             "_ZNSi4readEPcl",
                                             "_ZNSo5writeEPKcl"};

struct Setup {
    DeviceInfo device;
    std::string recorder;
    std::optional<double> timeoutSeconds;
    bool takesSnapshots = true;
    bool checksHazards = true;
    bool checksEveryBlock = false; ///< For races, however long that takes
    std::vector<Source> files;     ///< The program's sources and its own headers
    int sourceCount = 0;           ///< How many of those are sources
    bool usesManagedMemory = false;
    std::int64_t sampleBlocks = 0; ///< If not 0, the simulator estimates a long launch from so many of its blocks.
    GG_FIELDS(device, recorder, timeoutSeconds, takesSnapshots, checksHazards, checksEveryBlock, files, sourceCount,
              usesManagedMemory, sampleBlocks)
};

struct ModuleLoaded {
    int source = 0; ///< PTX that the program loads as it runs gets the next number after its sources.
    std::string ptx;
    GG_FIELDS(source, ptx)
};

struct QueuedLaunch {
    int source = 0;
    std::string entry;
    Shape shape;
    KernelResources resources;
    std::int64_t timerStepNs = 0;
    std::string whyNoDetail;         ///< Set if it can never be counted
    std::int64_t clustersPerGpu = 0; ///< If the driver tells
    GG_FIELDS(source, entry, shape, resources, timerStepNs, whyNoDetail, clustersPerGpu)
};

/// Written at once, so that a program that crashes still leaves its operations. Their timings come later.
struct Queued {
    int stream = 0;
    std::int64_t atNs = 0;
    SourceLine place;
    std::variant<Copy, QueuedLaunch, LibraryCall> work;
    std::optional<Parent> parent;
    std::optional<GraphPlace> node;
    GG_FIELDS(stream, atNs, place, work, parent, node)
};

/// A piece of the buffer of an argument, in a snapshot that is yet to come. What no piece gives is 0.
struct KeptPiece {
    std::int64_t number = 0, argument = 0, offset = 0;
    std::string bytes;
    GG_FIELDS(number, argument, offset, bytes)
};

/// It may still have buffers that nothing points to.
struct SnapshotTaken {
    std::int64_t number = 0;
    Snapshot arguments;
    GG_FIELDS(number, arguments)
};

/// What the simulator has found in a launch. A fault comes first.
struct LaunchChecked {
    std::int64_t number = 0;
    std::vector<Finding> findings;
    std::optional<std::int64_t> uncheckedBlocks; ///< Not set if it did not look for hazards
    GG_FIELDS(number, findings, uncheckedBlocks)
};

/// A fault has come to light on a GPU, which does not say which launch caused it.
struct Faulted {
    Finding fault;
    std::optional<std::int64_t> suspect; ///< A launch whose arguments explain it
    GG_FIELDS(fault, suspect)
};

struct ManagedFreed {
    int buffer = 0;
    std::int64_t atNs = 0;
    GG_FIELDS(buffer, atNs)
};

/// A Finding is about the host's code. It takes the place of one that it repeats.
using Entry =
    std::variant<ModuleLoaded, HostCall, Queued, Timing, SnapshotTaken, LaunchChecked, Faulted, Finding,
                 protocol::Refused, NamedRange, GraphRecord, ManagedBuffer, ManagedFreed, PageMove, KeptPiece>;

} // namespace gg::capture
