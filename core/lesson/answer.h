#pragma once

#include "core/lesson/lesson.h"
#include "core/lesson/numbers.h"

namespace gg {

/// A step's answer, as far as its runs bear it out.
struct LessonAnswer {
    LessonAnswer() = default;
    /// `numbers` are those of both runs, and `origin` is that of the second.
    LessonAnswer(const LessonStep& step, const LessonNumbers& numbers, Origin origin);

    std::string text;     ///< Empty unless it holds
    bool holds = false;   ///< Whether the step's claim is true of these runs
    bool isWhole = false; ///< Whether it also has the part that only a real GPU shows, if there is one
};

} // namespace gg
