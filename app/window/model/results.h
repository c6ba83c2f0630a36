#pragma once

#include "app/figures/scene.h"
#include "app/figures/steps/step_scene.h"
#include "core/analysis/program_timeline.h"
#include "core/analysis/run_findings.h"

namespace gg {

struct Sweep;

/// A whole program's run.
struct Program {
    Program(Trace recorded, bool ranHere) : trace(std::move(recorded)), isLive(ranHere) {}

    Trace trace;
    ProgramTimeline timeline{trace};
    std::vector<std::string> unchecked = uncheckedNotes(trace);
    bool isLive; ///< If not, it was opened from a file.
};

/// Why the picture is not of the launch that was asked for.
struct Problem {
    QString text;                 ///< Empty if nothing is wrong
    bool isFaultOnGpu = false;    ///< The simulator may be able to say more about such a fault.
    std::optional<Finding> fault; ///< Set if the problem is that the kernel has faulted
};

/// All that has come of running a document.
struct Results {
    enum class State {
        NotRun,   ///< Nobody has asked for a run yet.
        Recorded, ///< The results come from a file, and nothing runs until the user asks.
        Asked,    ///< A run was asked for, and none has succeeded yet.
        Live      ///< `run` was made in this window, so it can be run again for more detail.
    };

    State state = State::NotRun;
    std::shared_ptr<Run> run; ///< The last one that succeeded, or null
    /// A sample's guess at the run that is under way, or null. Only figures show it, and nothing else may use it.
    std::shared_ptr<const Run> estimate;
    double secondsPerWork = 0; ///< How long the simulator took for `run`
    Problem problem;
    std::string output; ///< What the last run printed, even if it faulted
    std::shared_ptr<Sweep> sweep;
    std::shared_ptr<const Program> program;
    steps::Steps steps;                               ///< Of the blocks that have been looked at
    std::shared_ptr<const Stepped> stepped;           ///< The block on show, or null
    std::map<std::size_t, steps::Steps> programSteps; ///< By the launch, for those that were looked at as captured
};

} // namespace gg
