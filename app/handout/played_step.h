#pragma once

#include "core/lesson/answer.h"
#include "core/lesson/rehearsal.h"

namespace gg {

/// A lesson's step as it comes out without a learner: the runs before its change and after it, and the answer.
struct PlayedStep {
    std::optional<Trace> before, after; ///< Each is empty if it was not run.
    LessonNumbers numbers;              ///< For all texts but the answer
    LessonAnswer answer;
    bool isRecorded = false; ///< Whether recordings stand in for runs on the learner's device
    std::string remark;      ///< Says what is missing, and why
};

struct PlayOptions {
    std::string device;
    bool wantsAnswer = false;
    bool runsPrograms = false; ///< A program is host code, so without this only its recording is used.
};

/// Throws Refusal.
PlayedStep play(const LessonStep& step, const PlayOptions& options, Runner& runner);

} // namespace gg
