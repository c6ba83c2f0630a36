#pragma once

#include "app/handout/played_step.h"
#include "core/lesson/sliders.h"

namespace gg::page {

/// The few values of a step's sliders that a page has runs for. They include those of the step's own two runs.
struct SliderRuns {
    SliderRuns(const LessonStep& step, const Trace& before, const Trace& after);

    /// How many ways there are to set all sliders. In their numbering, the first slider moves fastest.
    std::size_t count() const;
    Setup moved(Setup setup, std::size_t setting) const;

    std::vector<Slider> sliders; ///< With only the stops that are run
    std::size_t settingBefore = 0, settingAfter = 0;
};

} // namespace gg::page
