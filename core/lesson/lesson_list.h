#pragma once

#include "core/lesson/lesson.h"
#include "core/report/report.h"

namespace gg {

/// What `gridglass lessons` prints.
std::string listOf(const std::vector<Lesson>& lessons, report::Format format);

} // namespace gg
