#pragma once

#include "app/page/lesson_page.h"

namespace gg::page {

/// The files that `saveCourse` writes into a folder: one for each lesson, and last the index.
std::vector<Path> siteFiles(const std::vector<Lesson>& lessons, const Path& folder);

/// Writes a page for each lesson and an index, all linked to one another. `onLesson` is told of each page once it is
/// written. Throws Refusal.
void saveCourse(const std::vector<Lesson>& lessons, const Path& folder, const PlayOptions& options, const Theme& theme,
                const std::function<void(const Path&, const LessonPage&)>& onLesson);

} // namespace gg::page
