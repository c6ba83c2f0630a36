#pragma once

#include "core/base/descriptor.h"
#include "core/device/copy.h"
#include "core/device/device.h"
#include "core/launch/arguments.h"
#include "core/steps/request.h"

/// The messages between Gridglass and its worker. Each request gets one reply, after any number of `Progress`.
namespace gg::protocol {

struct ListGpus {
    GG_FIELDS()
};

struct UnusableGpu {
    std::string id, why;
    GG_FIELDS(id, why)
};

struct GpuList {
    std::vector<DeviceInfo> gpus;
    std::vector<UnusableGpu> unusable;
    std::string whyEmpty; ///< For a computer with no driver or no GPU. A driver that does not work is `Refused`.
    GG_FIELDS(gpus, unusable, whyEmpty)
};

struct OpenDevice {
    DeviceInfo device;
    std::string recorder; ///< The cubin of kernels/recorder.cu
    GG_FIELDS(device, recorder)
};

struct DeviceOpened {
    std::int64_t timerStepNs = 0;
    GG_FIELDS(timerStepNs)
};

struct Run {
    KernelImage kernel;
    Shape shape;
    std::vector<BoundArgument> arguments;
    RecordOptions options;
    GG_FIELDS(kernel, shape, arguments, options)
};

struct RunResult {
    std::vector<Copy> copies;
    Recording recording;
    std::vector<Verdict> verdicts;
    std::vector<std::string> dumps; ///< One for each argument; empty unless it asked for one
    std::string output;
    std::optional<Finding> fault; ///< After a fault on a GPU the worker is of no more use.
    GG_FIELDS(copies, recording, verdicts, dumps, output, fault)
};

/// Only the simulator answers this, with a `steps::Answer`.
struct Step {
    Run launch;
    steps::Request request;
    GG_FIELDS(launch, request)
};

struct Refused {
    std::string message;
    GG_FIELDS(message)
};

using Request = std::variant<ListGpus, OpenDevice, Run, Step>;
using Reply = std::variant<Refused, GpuList, DeviceOpened, RunResult, Progress, steps::Answer>;

/// A worker on another computer first prints a line that names its build, since another build's messages may differ.
constexpr std::string_view greetingStart = "gridglass-worker ";
std::string greetingOf(const Path& worker);

/// Both return false when the other side has gone.
template <class Message> bool send(const Descriptor& to, const Message& message);
template <class Message> bool receive(const Descriptor& from, Message& message);
/// Reads a frame's contents, which do not include its header. Throws Refusal.
template <class Message> void decode(std::string_view bytes, Message& message);

} // namespace gg::protocol
