#pragma once

#include "core/lesson/lesson.h"
#include "core/run/runner.h"

namespace gg {

/// A step as a learner would read it.
struct Rehearsal {
    std::string text;                  ///< From the step's opening to its answer, with the numbers filled in
    std::vector<std::string> failures; ///< Claims that the runs do not bear out, and numbers that they lack
};

Rehearsal rehearse(const LessonStep& step, const Trace& before, const Trace& after);

/// Runs one side of a step, on its own device if it names one. Throws Refusal.
Trace runSetup(Runner& runner, const LessonStep& step, const Setup& setup, const std::string& device);

} // namespace gg
