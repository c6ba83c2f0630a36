#pragma once

#include "core/sim/loaded_module.h"
#include "core/sim/timing.h"
#include "core/steps/request.h"

namespace gg::sim {

/// A launch's place among those of a program.
struct Turn {
    std::int64_t readyNs = 0; ///< When its stream lets it start
    std::int64_t hostNs = 0;  ///< No later launch can start before this.
    bool mayOverlap = false;  ///< Whether a later launch may run beside it
    /// Given the pages that it uses and its start, says when the last of them has come.
    std::function<std::int64_t(const std::vector<UsedPage>&, std::int64_t)> awaitPages;
    bool isOfProgram = false; ///< If so, it may be repeated, and is sampled only if it would take long.
};

struct Launched {
    std::int64_t startNs = 0; ///< Of its first block, from which the recording's times count
    Recording recording;
    CheckReport checked;
    std::vector<QueuedChild> children;
};

/// The simulated GPU. A single launch and a whole program both run their kernels here.
class Simulator {
public:
    explicit Simulator(DeviceInfo preset) : info(std::move(preset)) {}

    /// Decodes the kernel, executes its blocks, and then places them on SMs and in time. Throws Refusal or KernelFault.
    Launched launch(LoadedModule& module, const KernelCall& call, RecordOptions options, RecordHooks hooks,
                    const Turn& turn = {});
    /// Records what some blocks do, value by value. It needs `hooks.restore`, and a fault is part of its answer.
    steps::Answer step(LoadedModule& module, const KernelCall& call, const steps::Request& request,
                       const RecordOptions& options, const RecordHooks& hooks);

    /// Writes what kernels have printed, also before a fault, to standard output.
    void flushPrinted();
    std::size_t unflushedBytes() const { return printed_.size(); }

    const DeviceInfo info;
    GlobalMemory memory;
    std::size_t stackBytes = 0; ///< For each thread, if a program asked for a size

private:
    /// A kernel that later ones may have to share the GPU with.
    struct Placed {
        std::int64_t startNs, lastStartNs, endNs;
        std::vector<HeldRoom> held;
    };

    void prepareMemory(Variables& variables, const RecordHooks& hooks) const;
    /// Runs the launch, and models its time as if it were alone.
    std::shared_ptr<Outcome> run(const Decoded& kernel, const Conditions& conditions, const Residence& residence);
    std::shared_ptr<const Outcome> runOrRepeat(Decoded& kernel, const KernelCall& call, Conditions& conditions,
                                               const Residence& residence);
    /// Null if the whole launch would not take long.
    std::shared_ptr<const Outcome> estimate(const Decoded& kernel, Conditions conditions, const Residence& residence);
    Launched place(const Residence& residence, const Outcome& outcome, const Turn& turn);
    void remember(const Launched& launched, const Occupancy& occupancy);

    Repeats repeats_;
    std::string printed_;
    std::vector<Placed> placed_; ///< By start
};

} // namespace gg::sim
