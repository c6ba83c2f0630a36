#pragma once

#include "core/run/bound_launch.h"
#include "core/run/kernel_cache.h"
#include "core/run/worker_client.h"

#include <map>

namespace gg {

/// Reading a kernel's machine code takes a third of a second, once.
enum class MachineCodeUse {
    ForTimes,       ///< The run waits for it only if the simulator's times depend on it, and the trace lacks it.
    Kept,           ///< With detail, the run also waits to put it into the trace.
    KeptIfForTimes, ///< As the first, but the trace has it if it has been read.
    KeptIfRead      ///< The run never waits, so its times may be provisional. See Launch::awaitsHints.
};

struct RunOptions {
    std::string device; ///< As --device takes it; empty for the default
    RecordOptions record;
    std::vector<std::string> dumps; ///< Buffers to return, by name or position
    ProgressListener progress;      ///< Called on the running thread, ten times a second
    MachineCodeUse machineCode = MachineCodeUse::ForTimes;
};

struct Dump {
    Element element;
    std::string bytes;
    std::vector<std::int64_t> shape;        ///< Empty unless it has several axes
    std::vector<std::int64_t> pictureShape; ///< Empty unless it can stand for a picture

    /// In the format that the path's ending names. Throws Refusal.
    void save(const Path& path) const;
};

struct RunOutcome {
    Trace trace;
    std::vector<Dump> dumps; ///< As asked for; none after a fault
};

/// Turns launch specs into traces. It keeps compiled kernels and a worker between runs, which is what makes a slider
/// live. It takes one call at a time.
class Runner {
public:
    struct Gpus {
        std::vector<DeviceInfo> list; ///< Those that can run kernels
        std::string whyNone;
        std::vector<protocol::UnusableGpu> unusable;
        bool isAbsent = false; ///< Whether there is no driver or no GPU at all, rather than one that cannot be used
    };
    const Gpus& gpus();

    /// The GPU or preset with this id. Throws a Refusal that says why there is none.
    DeviceInfo device(const std::string& id, const std::stop_token& stop = {});
    /// Starts the worker there. Throws Refusal or WorkerNeeded.
    void connect(const std::string& host) { worker(host, {}); }
    /// Readies the device, which on a GPU takes as long as compiling does. Returns its timer's step.
    std::int64_t open(const DeviceInfo& device, const std::stop_token& stop);
    /// The GPUs of another computer. Throws Refusal if it has none, and WorkerNeeded.
    const std::vector<DeviceInfo>& gpusOn(const std::string& host, const std::stop_token& stop = {});

    /// A kernel's fault ends up in the trace. Anything that keeps the kernel from running is thrown as a Refusal.
    RunOutcome run(const LaunchSpec& spec, const RunOptions& options, const std::stop_token& stop = {});

    /// The detail alone, of a launch that has run on this device. Throws Refusal, also if the kernel faults.
    Detail inspect(const LaunchSpec& spec, RunOptions options, const std::stop_token& stop = {});

    /// Runs the microbenchmarks. Later traces from that GPU hold their results.
    Measurements measure(const std::string& id, const std::stop_token& stop = {});

    KernelCache kernels;

private:
    struct Prepared {
        DeviceInfo device;
        std::shared_ptr<const Kernel> kernel;
        protocol::Run request;
        std::vector<std::string> notes; ///< On the source and the arguments
    };
    Prepared prepareRun(const LaunchSpec& spec, const RunOptions& options, const std::stop_token& stop);
    void runReferences(BoundLaunch& launch, const RunOptions& options, const std::stop_token& stop);
    protocol::RunResult recordDetail(const Prepared& run, const ProgressListener& progress,
                                     const std::stop_token& stop);
    Gpus listGpus(const std::string& host, const std::stop_token& stop);
    Worker& worker(const std::string& host, const std::stop_token& stop);
    protocol::RunResult runInWorker(const DeviceInfo& device, const Kernel& kernel, protocol::Run request,
                                    const ProgressListener& progress, const std::stop_token& stop);

    std::optional<Gpus> gpus_;
    std::map<std::string, Gpus> remoteGpus_;           ///< By host
    std::map<std::string, Measurements> measurements_; ///< By device id
    std::unique_ptr<Worker> worker_;
    std::optional<DeviceInfo> openDevice_; ///< In the worker. A preset may change under its id.
    std::int64_t timerStepNs_ = 0;
};

} // namespace gg
