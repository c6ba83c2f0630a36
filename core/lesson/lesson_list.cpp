#include "core/lesson/lesson_list.h"

#include "core/base/json.h"

namespace gg {

std::string listOf(const std::vector<Lesson>& lessons, report::Format format) {
    Json json = Json::array();
    std::string text;
    for (const auto& lesson : lessons) {
        const LaunchSpec& spec = lesson.launch;
        Json variables = Json::object();
        for (const auto& variable : spec.variables) variables[variable.name] = variable.value;
        json.push_back({{"id", spec.lesson.id},
                        {"title", spec.lesson.title},
                        {"summary", spec.lesson.summary},
                        {"variables", variables},
                        {"misconception", lesson.misconception},
                        {"steps", lesson.steps.size()}});
        text += fmt::format("{:<18} {}: {}\n", spec.lesson.id, spec.lesson.title, spec.lesson.summary);
    }
    return format == report::Format::Json ? printed(json) : text;
}

} // namespace gg
