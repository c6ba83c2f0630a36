#pragma once

#include "app/figures/theme.h"
#include "app/handout/played_step.h"
#include "core/base/json.h"

namespace gg::page {

struct LessonPage {
    Json page;
    std::vector<std::string> gaps; ///< What had to be left out of a step, and why
};

/// Runs a lesson's steps and the stops of their sliders, and gives what the player needs to show them. `onStep` is told
/// of each step before it runs, and may throw to cancel the rest. Throws Refusal.
LessonPage lessonPage(const Lesson& lesson, PlayOptions options, const Theme& theme, Runner& runner,
                      const std::function<void(int)>& onStep = {});

} // namespace gg::page
