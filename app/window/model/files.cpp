#include "app/window/model/files.h"

#include "app/window/model/sentence.h"
#include "core/capture/capture.h"
#include "core/device/saved_presets.h"
#include "core/homework/homework.h"
#include "core/lesson/course.h"
#include "core/trace/trace_file.h"

namespace gg {

Files::Files(const Document& document, Devices& devices, View& view, Runs& runs, Programs& programs)
    : devices_(devices), view_(view), runs_(runs), programs_(programs) {
    // A file that is slow to read must not replace what the user has opened since.
    connect(&document, &Document::replaced, this, [this](Document::Keeps keeps) {
        if (keeps == Document::Keeps::Nothing) queue_.cancel();
    });
}

void Files::open(const QString& path) {
    if (endingOf(path.toStdString()) == presetEnding) return addPreset(path.toStdString());
    submit([this, path] {
        return [this, path, present = readDocument(path.toStdString())] {
            present();
            emit opened(path);
        };
    });
}

void Files::pin(const QString& path) {
    submit([this, path] {
        return [this, run = std::make_shared<Run>(launchOf(openTrace(path.toStdString()), 0))] { view_.pin(run); };
    });
}

void Files::addPreset(const Path& path) {
    submit([this, path] {
        return [this, device = installPreset(path)] {
            devices_.add(device);
            devices_.remember(device);
            runs_.runOn(device.id);
        };
    });
}

void Files::submit(std::function<LatestJob::Finish()> read) {
    queue_.submit([this, read = std::move(read)](const std::stop_token& stop) -> LatestJob::Finish {
        try {
            LatestJob::Finish finish = read();
            return stop.stop_requested() ? nullptr : finish;
        } catch (const std::exception& error) {
            return [this, why = asSentence(error.what())] { emit failed(why); };
        }
    });
}

LatestJob::Finish Files::readDocument(const std::string& path) {
    if (isHomeworkFile(path)) return [this, path] { emit homeworkWanted(QString::fromStdString(path)); };
    if (!isTracePath(path))
        return [this, spec = openSource(path), device = deviceOfLaunchFile(path)] { runs_.open(spec, device); };
    Trace trace = openTrace(path);
    if (trace.program)
        return
            [this, program = std::make_shared<Program>(std::move(trace), false)] { programs_.showRecording(program); };
    return [this, run = std::make_shared<Run>(std::move(trace))] { runs_.showRecording(run); };
}

} // namespace gg
