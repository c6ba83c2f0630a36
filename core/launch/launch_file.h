#pragma once

#include "core/launch/spec.h"

namespace gg {

/// Opens what the command line calls SOURCE: a kernel file, a launch file, or "lesson:NAME".
LaunchSpec openSource(const std::string& source);

/// Paths are written relative to the file, so that its folder can be handed out.
void saveLaunchFile(const LaunchSpec& spec, const Path& path);

/// The lessons that come with the program, in the order of the course.
std::vector<LaunchSpec> lessons();

/// The recording that comes with a lesson, for machines with no GPU.
Path recordingOf(const LessonText& lesson);

} // namespace gg
