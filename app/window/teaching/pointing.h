#pragma once

#include "app/window/pages/pages.h"
#include "core/lesson/lesson.h"

/// Where the window points during a lesson's step.
namespace gg {

/// The name of the launch panel's control that the step moves. It is empty if the step moves none.
QString controlMovedBy(const LessonStep& step);

/// The sheet that a step's question is asked with. There is only one run at that point, so it is never a comparison.
QString sheetForQuestion(const LessonStep* step);

/// Goes to the place in the run that the step's question is about.
void pointAtQuestion(const LessonStep& step, Session& session, Pages& pages);

/// Shows where the step's answer can be seen, and returns the id of that view's sheet.
QString pointAtAnswer(const LessonStep& step, const Trace& before, Session& session, Pages& pages);

} // namespace gg
