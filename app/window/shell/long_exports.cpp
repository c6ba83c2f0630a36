#include "app/window/shell/long_exports.h"

#include "app/handout/handout.h"
#include "app/page/html.h"
#include "app/page/lesson_page.h"
#include "app/page/trace_page.h"
#include "app/window/model/sentence.h"
#include "app/window/widgets/dialogs.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <QDir>
#include <QMainWindow>
#include <QMessageBox>
#include <QSettings>
#include <QStatusBar>

namespace gg {

std::optional<bool> LongExports::mayRunPrograms(const Lesson& lesson) const {
    if (std::ranges::none_of(lesson.steps,
                             [](const LessonStep& step) { return step.runsProgram && !step.hasRecordings(); }))
        return false;
    const int answer = QMessageBox::question(&window_, "Gridglass",
                                             qi18n("Some steps are whole programs. May their main() run on this "
                                                   "computer? If not, the export lacks their figures."),
                                             QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel);
    return answer == QMessageBox::Cancel ? std::nullopt : std::optional(answer == QMessageBox::Yes);
}

void LongExports::startHandout(const Lesson& lesson, const std::string& device, bool withAnswers) {
    startOfLesson(lesson, {device, withAnswers}, withAnswers ? "-answers.pdf" : ".pdf", "PDF (*.pdf)",
                  [lesson](const PlayOptions& options, const auto& onStep) {
                      const auto [pdf, gaps] = makeHandout(lesson, options, onStep);
                      return Made{pdf, gaps};
                  });
}

void LongExports::startLessonPage(const Lesson& lesson, const std::string& device, const Theme& theme) {
    startOfLesson(lesson, {device}, ".html", qi18n("Web pages (*.html)"),
                  [lesson, &theme](const PlayOptions& options, const auto& onStep) {
                      Runner runner;
                      const auto [made, gaps] = page::lessonPage(lesson, options, theme, runner, onStep);
                      return Made{page::htmlOf(made), gaps};
                  });
}

void LongExports::startTracePage(Trace trace, std::optional<std::int64_t> block, const Theme& theme,
                                 const QString& path) {
    start(path, [trace = std::move(trace), block, &theme](const Progress& progress) {
        KernelCache kernels;
        Stepper stepper(kernels);
        const auto onView = [&] { progress(qi18n("Making the web page…")); };
        const Json made = page::tracePage(trace, {.theme = &theme, .block = block, .onView = onView}, stepper);
        return Made{page::htmlOf(made), page::gapsOf(made)};
    });
}

void LongExports::startOfLesson(const Lesson& lesson, PlayOptions options, const QString& ending, const QString& filter,
                                const std::function<Made(const PlayOptions&, const std::function<void(int)>&)>& make) {
    const auto runsPrograms = mayRunPrograms(lesson);
    if (!runsPrograms) return;
    options.runsPrograms = *runsPrograms;
    const QDir folder(QSettings().value("exportFolder", QDir::homePath()).toString());
    start(askWhereToSave(&window_, qi18n("Save the lesson"), folder.filePath(qt(lesson.id()) + ending), filter),
          [make, options, count = lesson.steps.size()](const Progress& progress) {
              return make(options,
                          [&](int step) { progress(qi18n("Exporting the lesson: step {} of {}…", step + 1, count)); });
          });
}

void LongExports::start(const QString& path, const std::function<Made(const Progress&)>& make) {
    if (path.isEmpty()) return;
    if (job_.isBusy()) return showWarning(&window_, qi18n("Another export is still being made."));
    job_.submit([this, make, path](const std::stop_token& stop) -> LatestJob::Finish {
        try {
            const Made made = make([&](const QString& text) {
                if (stop.stop_requested()) throw Refusal("The export was cancelled.");
                job_.tell(stop, [this, text] { window_.statusBar()->showMessage(text); });
            });
            writeFile(path.toStdString(), made.bytes);
            return [this, path, gaps = made.gaps] {
                window_.statusBar()->showMessage(qi18n("Saved {}", path), 10000);
                if (!gaps.empty()) showWarning(&window_, qt(join(gaps, "\n")));
            };
        } catch (const std::exception& error) {
            return [this, why = asSentence(error.what())] {
                window_.statusBar()->clearMessage();
                showWarning(&window_, why);
            };
        }
    });
}

} // namespace gg
