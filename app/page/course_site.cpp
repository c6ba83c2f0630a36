#include "app/page/course_site.h"

#include "app/figures/text.h"
#include "app/page/html.h"

#include <QUrl>

namespace gg::page {
namespace {

std::string linkTo(const Path& file) { return QUrl::toPercentEncoding(qt(file.filename().string())).toStdString(); }

std::string indexOf(const std::vector<Lesson>& lessons, const std::vector<Path>& files, const Theme& theme) {
    std::string items;
    for (std::size_t k = 0; k < lessons.size(); ++k)
        items +=
            fmt::format("<li><a href=\"{}\"><b>{}</b><span>{}</span></a></li>\n", linkTo(files[k]),
                        escapedHtml(lessons[k].launch.lesson.title), escapedHtml(lessons[k].launch.lesson.summary));
    const std::string colours = fmt::format(
        ":root {{ --page: {}; --card: {}; --border: {}; --ink: {}; --muted: {}; --accent: {}; }}\n", theme.page.name(),
        theme.card.name(), theme.border.name(), theme.ink.name(), theme.muted.name(), theme.accent.name());
    const std::string title = translated("How CUDA runs");
    return htmlDocument(
        title, colours + readFile(dataPath("resources/page/index.css")),
        fmt::format("<main>\n<h1>{}</h1>\n<p>{}</p>\n<ol>\n{}</ol>\n</main>", escapedHtml(title),
                    escapedHtml(translated("Each lesson asks you to predict, lets you try, and then shows "
                                           "why. You need no GPU. The pictures were made with Gridglass.")),
                    items));
}

} // namespace

std::vector<Path> siteFiles(const std::vector<Lesson>& lessons, const Path& folder) {
    std::vector<Path> files;
    for (const Lesson& lesson : lessons)
        files.push_back(folder / fmt::format("{:02}-{}.html", files.size() + 1, lesson.id()));
    files.push_back(folder / "index.html");
    return files;
}

void saveCourse(const std::vector<Lesson>& lessons, const Path& folder, const PlayOptions& options, const Theme& theme,
                const std::function<void(const Path&, const LessonPage&)>& onLesson) {
    Runner runner;
    runner.device(options.device); // Refuses one that is not there
    std::error_code error;
    create_directories(folder, error);
    if (error) throw Refusal("cannot make the folder {}: {}", folder.string(), error.message());
    const std::vector<Path> files = siteFiles(lessons, folder);
    for (std::size_t k = 0; k < lessons.size(); ++k) {
        LessonPage made = lessonPage(lessons[k], options, theme, runner);
        made.page["lesson"]["links"] = {{"index", linkTo(files.back())},
                                        {"next", k + 1 < lessons.size() ? linkTo(files[k + 1]) : ""}};
        writeFile(files[k], htmlOf(made.page));
        onLesson(files[k], made);
    }
    writeFile(files.back(), indexOf(lessons, files, theme));
}

} // namespace gg::page
