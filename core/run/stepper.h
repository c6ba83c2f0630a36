#pragma once

#include "core/run/bound_launch.h"
#include "core/run/worker_client.h"

namespace gg {

/// Records the steps of a launch's blocks on the simulator, with a worker of its own. It takes one call at a time, and
/// each throws Refusal.
class Stepper {
public:
    explicit Stepper(KernelCache& cache) : kernels(cache) {}

    /// Readies a launch for the simulator that is most like the device.
    BoundLaunch bind(LaunchSpec spec, const DeviceInfo& device);

    /// What is known of a launch after one more run.
    struct Recorded {
        steps::Steps steps;
        std::vector<std::int64_t> watchedWriters;
        std::optional<Finding> fault;
    };

    /// Runs the unoptimized kernel. The request's `code` is filled in here.
    Recorded record(const BoundLaunch& launch, steps::Request request, const std::stop_token& stop = {});
    /// Runs all blocks of the ordinary kernel, which is quick, to see what they leave and which block wrote what. Its
    /// steps have only their outcomes.
    Recorded survey(const BoundLaunch& launch, const std::optional<steps::Watched>& watched = {},
                    const std::stop_token& stop = {});

    KernelCache& kernels;
    std::optional<double> timeoutSeconds;
    ProgressListener progress;

private:
    steps::Answer ask(const BoundLaunch& launch, protocol::Step request, const std::stop_token& stop);

    std::unique_ptr<Worker> worker_;
    std::string openDevice_;
};

/// Adds what a later run of the same launch has found. If the two disagree about the launch, the later one holds.
void merge(steps::Steps& steps, const steps::Steps& more);

/// A buffer's position among the arrays of the launch's steps. Throws Refusal if no buffer has this name or position.
steps::Index arrayNamed(const BoundLaunch& launch, std::string_view buffer);

} // namespace gg
