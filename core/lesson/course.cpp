#include "core/lesson/course.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch_file/launch_file.h"
#include "core/lesson/glossary.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

namespace gg {
namespace {

constexpr std::string_view lessonPrefix = "lesson:";

} // namespace

std::vector<Path> lessonFolders() {
    std::vector folders{dataPath("resources/lessons")};
    const Path own = userFolder() / "lessons";
    if (std::error_code unknown; is_directory(own, unknown)) folders.push_back(own);
    std::istringstream list(environmentValue("GRIDGLASS_LESSONS"));
    for (std::string folder; std::getline(list, folder, ':');)
        if (!folder.empty()) folders.emplace_back(folder);
    return folders;
}

Course::Course(const std::vector<Path>& folders) {
    for (const Path& folder : folders) {
        std::error_code error;
        const std::filesystem::directory_iterator entries(folder, error);
        if (error) problems.push_back(i18n("cannot read the lessons in {}: {}", folder.string(), error.message()));
        for (const Path& file : std::set<Path>(begin(entries), end(entries))) {
            if (endingOf(file) != ".toml" || file.filename() == glossaryName ||
                file.filename().string().starts_with('.'))
                continue;
            try {
                Lesson lesson = readLesson(file);
                const auto earlier = std::ranges::find(lessons, lesson.id(), &Lesson::id);
                (earlier == lessons.end() ? lessons.emplace_back() : *earlier) = std::move(lesson);
            } catch (const Refusal& refusal) {
                problems.emplace_back(refusal.what());
            }
        }
    }
}

const Lesson* Course::find(std::string_view id) const {
    const auto found = std::ranges::find(lessons, id, &Lesson::id);
    return found == lessons.end() ? nullptr : &*found;
}

Lesson openLesson(const std::string& source) {
    if (!source.starts_with(lessonPrefix)) return readLesson(source);
    const Course course;
    if (const Lesson* lesson = course.find(source.substr(lessonPrefix.size()))) return *lesson;
    std::vector<std::string> ids;
    std::ranges::transform(course.lessons, std::back_inserter(ids), &Lesson::id);
    throw Refusal("there is no {}; the lessons are {}{}{}", source, join(ids), course.problems.empty() ? "" : "\n",
                  join(course.problems, "\n"));
}

bool namesLesson(const std::string& source) {
    return source.starts_with(lessonPrefix) || (endingOf(source) == ".toml" && !readLesson(source).steps.empty());
}

std::string deviceOfLaunchFile(const std::string& source) {
    if (endingOf(source) != ".toml") return "";
    const Lesson file = readLesson(source);
    return file.steps.empty() ? file.device : "";
}

LaunchSpec openSource(const std::string& source) {
    if (namesLesson(source)) return openLesson(source).launch;
    const std::string ending = endingOf(source);
    if (ending == ".toml") return readLaunchFile(source);
    if (ending == ".py")
        throw Refusal("{0} is a Python script; record it with `gridglass capture {0} -o run.ggtrace`, and open that",
                      source);
    if (ending != ".cu" && ending != ".cuh" && ending != ".ptx")
        throw Refusal("cannot run {}: give a .cu, .cuh or .ptx file, a .toml launch file, or lesson:NAME", source);
    LaunchSpec spec;
    spec.source = Source::read(source);
    return spec;
}

} // namespace gg
