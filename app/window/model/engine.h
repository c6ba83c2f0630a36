#pragma once

#include "app/window/model/document.h"
#include "core/run/runner.h"

namespace gg {

/// Runs a launch. Tests of the window put their own in place of the GPU.
struct Backend {
    std::function<Runner::Gpus()> gpus;
    std::function<Trace(const LaunchSpec&, const RunOptions&, const std::stop_token&)> run;
    std::function<Detail(const LaunchSpec&, const RunOptions&, const std::stop_token&)> inspect;
};

/// What the engine is doing.
enum class Task { None, Compiling, Running, RunningProgram, RecordingLanes, Measuring, CopyingWorker };

/// Gives the runner one task at a time, off the UI thread, and tells how that is going.
class Engine : public QObject {
    Q_OBJECT

public:
    Engine(Document& document, std::optional<Backend> standIn);

    Task task() const { return queue_.isBusy() ? task_ : Task::None; }
    bool isBusy() const { return task() != Task::None; }
    /// Empty unless a task has been under way for a while.
    const std::optional<Progress>& progress() const { return progress_; }
    /// Why the picture is not of the launch that was asked for, or empty.
    const QString& problem() const { return document_.results().problem.text; }

    /// Takes the place of the task before. If the job throws, what it throws becomes the problem.
    void submit(Task task, LatestJob::Job job);
    /// Ends the task under way, and gives the reason as the problem.
    void stop(const QString& why);
    /// Stops because the user has asked.
    void cancel();
    void report(Problem problem);
    /// Makes the next run compile again, for when a header has changed.
    void forgetKernels();

    /// These two are for jobs, and may be called on their thread.
    ProgressListener progressUntil(const std::stop_token& stop);
    void tell(const std::stop_token& stop, std::function<void()> news) { queue_.tell(stop, std::move(news)); }

    Runner runner;
    Runner checker; ///< Looks for hazards with a worker of its own, so that the sliders stay live
    const Backend backend;

signals:
    /// The task, its progress or the problem has changed.
    void changed();
    void workerNeeded(const QString& why);

private:
    Document& document_;
    Task task_ = Task::None;
    std::optional<Progress> progress_;
    DocumentJob queue_; ///< It comes last, so that its thread ends before what it uses.
};

} // namespace gg
