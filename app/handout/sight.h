#pragma once

#include "app/figures/lesson_place.h"
#include "app/figures/steps/step_figures.h"
#include "core/run/stepper.h"

/// A figure, with what it shows and how that is looked at. A handout prints one, and a page brings it to life.
namespace gg {

struct RunSight {
    std::shared_ptr<Run> run;
    const FigureKind* kind = nullptr; ///< Null for the figures of the schedule together
    ViewState view;
    SharedRun earlier; ///< Set for a comparison

    Sheet sheet() const;
};

struct ValuesSight {
    SteppedSight values;
    const StepFigureKind* kind = nullptr; ///< Null for all figures of values together
};

struct ProgramSight {
    /// It keeps a copy of the trace, and looks at the part where the GPU works.
    explicit ProgramSight(const Trace& trace);

    std::shared_ptr<const ProgramTimeline> timeline;
    ProgramView view;
};

using Sight = std::variant<RunSight, ValuesSight, ProgramSight>;

/// What --view takes.
std::vector<std::string> viewNames();
/// Throws a Refusal unless it is one of those.
void checkViewName(const std::string& id);

/// The first shown block is selected, and the playhead is in its middle.
ViewState firstViewOf(const Run& run);

/// What a lesson's step shows of a run. `before` is the question's. Throws Refusal.
Sight sightOfPhase(const LessonStep& step, StepPhase phase, const Trace& trace, const Trace& before, Stepper& stepper);

/// `trace` is the one that the sight is of.
Sheet sheetOf(const Sight& sight, const Trace& trace);

} // namespace gg
