#pragma once

#include "core/device/streams.h"
#include "core/protocol/messages.h"

/// What Gridglass tells a program's runtime library, and what that writes down as the program runs.
namespace gg::capture {

/// The environment variable that names a folder with the file "setup". The runtime adds the file "log" there.
constexpr const char* folderVariable = "GRIDGLASS_CAPTURE";
/// A named pipe in that folder. A byte on it asks the runtime to write down all that it has and to send SIGINT.
constexpr const char* interruptPipe = "interrupt";
/// A variable of this name and a number marks the PTX of each source.
constexpr std::string_view sourceMark = "gridglass_source_";

struct Setup {
    DeviceInfo device;
    std::string recorder;
    std::optional<double> timeoutSeconds;
    bool takesSnapshots = true;
    GG_FIELDS(device, recorder, timeoutSeconds, takesSnapshots)
};

struct ModuleLoaded {
    int source = 0;
    std::string ptx;
    GG_FIELDS(source, ptx)
};

/// Written at once, so that a program that crashes still leaves its operations. Their timings come later.
struct Queued {
    int stream = 0;
    std::int64_t atNs = 0;
    std::optional<Copy> copy;
    int source = 0;
    std::string entry;
    Shape shape;
    KernelResources resources;
    std::int64_t timerStepNs = 0;
    GG_FIELDS(stream, atNs, copy, source, entry, shape, resources, timerStepNs)
};

struct SnapshotTaken {
    std::int64_t number = 0;
    Snapshot arguments;
    GG_FIELDS(number, arguments)
};

/// A Finding tells that a fault came to light. It does not say which launch caused it.
using Entry = std::variant<ModuleLoaded, HostCall, Queued, Timing, SnapshotTaken, Finding, protocol::Refused>;

} // namespace gg::capture
