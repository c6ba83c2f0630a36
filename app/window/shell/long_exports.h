#pragma once

#include "app/handout/played_step.h"
#include "app/window/model/latest_job.h"

class QMainWindow;

namespace gg {

struct Theme;

/// The exports that run kernels or draw many frames. Each is made off the UI thread, one at a time.
class LongExports {
public:
    explicit LongExports(QMainWindow& window) : window_(window) {}

    /// These two ask where to save.
    void startHandout(const Lesson& lesson, const std::string& device, bool withAnswers);
    void startLessonPage(const Lesson& lesson, const std::string& device, const Theme& theme);
    void startTracePage(Trace trace, std::optional<std::int64_t> block, const Theme& theme, const QString& path);

private:
    struct Made {
        std::string bytes;
        std::vector<std::string> gaps;
    };
    /// Shows how far the export is, and throws Refusal once it has been cancelled.
    using Progress = std::function<void(const QString&)>;

    /// Empty if the user cancels.
    std::optional<bool> mayRunPrograms(const Lesson& lesson) const;
    void startOfLesson(const Lesson& lesson, PlayOptions options, const QString& ending, const QString& filter,
                       const std::function<Made(const PlayOptions&, const std::function<void(int)>& onStep)>& make);
    void start(const QString& path, const std::function<Made(const Progress&)>& make);

    QMainWindow& window_;
    LatestJob job_;
};

} // namespace gg
