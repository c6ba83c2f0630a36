#pragma once

#include "app/figures/steps/step_scene.h"
#include "core/run/stepper.h"

namespace gg {

/// A block that the Step page wants, with all that it takes to get it off the UI thread.
struct StepRequest {
    /// The launch's fault, where the block that it struck in is not known yet.
    struct FirstFault {};

    /// What the page is to show. With a finding or a verdict, the block follows from that.
    using Goal = std::variant<std::monostate, Finding, Verdict, FirstFault>;

    LaunchSpec spec;
    DeviceInfo device;
    steps::Steps known;
    std::shared_ptr<const SteppedBlock> shown; ///< It is used again if it is the block that is wanted.
    std::int64_t block = 0;
    Goal goal;
};

struct StepAnswer {
    steps::Steps steps;
    std::shared_ptr<const Stepped> stepped;
    std::optional<steps::Stop> stop;
    std::optional<Mismatch> mismatch;
    QString headline;
};

/// Throws Refusal.
StepAnswer answer(const StepRequest& request, Stepper& stepper, const std::stop_token& stop);

} // namespace gg
