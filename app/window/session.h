#pragma once

#include "app/figures/focus.h"
#include "app/figures/program_figure.h"
#include "app/window/latest_job.h"
#include "core/capture/capture.h"
#include "core/run/runner.h"

#include <QTimer>

namespace gg {

/// What the window shows: the launch that the user has asked for, the last good run, and the one view of it that all
/// figures share. Widgets change it and listen to it, and know nothing of each other.
class Session : public QObject {
    Q_OBJECT

public:
    /// Runs a launch. Tests of the window put their own in place of the GPU.
    struct Backend {
        std::function<Runner::Gpus()> gpus;
        std::function<Trace(const LaunchSpec&, const RunOptions&, const std::stop_token&)> run;
        std::function<Detail(const LaunchSpec&, const RunOptions&, const std::stop_token&)> inspect;
    };
    /// A whole program's run.
    struct Program {
        Program(Trace recorded, bool ranHere) : trace(std::move(recorded)), isLive(ranHere) {}
        Trace trace;
        ProgramTimeline timeline{trace};
        bool isLive;
    };

    explicit Session(RunOptions options, std::optional<Backend> backend = {});

    const LaunchSpec& spec() const { return spec_; }
    /// Null until something has run or been opened.
    std::shared_ptr<const Run> run() const { return run_; }
    const ViewState& view() const { return view_; }
    const Theme& theme() const { return *theme_; }
    const std::optional<Runner::Gpus>& gpus() const { return gpus_; }
    /// The GPUs, then the presets; empty until the GPUs are known.
    const std::vector<DeviceInfo>& devices() const { return devices_; }
    const std::string& device() const { return options_.device; }
    /// For other runs of the launch on the same device.
    RunOptions options() const;

    /// Whether the picture comes from a file, which runs nothing until the user asks.
    bool isRecording() const { return isRecording_; }

    bool isBusy() const { return jobs_.isBusy(); }
    /// Of a run that has been under way for a while.
    const std::optional<Progress>& progress() const { return progress_; }
    /// Why the picture is not of the launch that was asked for, or empty.
    const QString& problem() const { return problem_; }
    /// What the last run printed, even if it faulted.
    const std::string& output() const { return output_; }

    /// The source's kernels and the chosen one's signature, once it has compiled.
    const std::optional<KernelCache::Description>& description() const { return description_; }
    /// The source's text as its file has it.
    const std::string& savedText() const { return savedText_; }
    bool hasEdits() const { return spec_.source.text != savedText_; }
    /// Asked before the source is replaced.
    std::function<bool()> mayDropEdits = [] { return true; };
    /// Asks that now, and returns whether the edits are out of the way.
    bool dropEdits();
    void editSource(std::string text);
    /// Throws Refusal.
    void saveSource(const Path& path);
    void noteSaved(std::string text);
    /// The launch is kept for another instance of a template, and within a lesson.
    void chooseKernel(const std::string& name);

    std::shared_ptr<const Program> program() const { return program_; }
    const ProgramView& programView() const { return programView_; }
    void runProgram(ProgramRequest request);
    bool isRunningProgram() const { return isBusy() && !programJob_.expired(); }
    void showProgram(std::shared_ptr<const Program> program);
    void pickLaunch(std::size_t index);
    void lookAtProgram(const ProgramView& view);

    /// Runs a new launch, on another device if one is named. Arguments that it lacks are guessed. Returns false if the
    /// user would rather keep their edits.
    bool open(LaunchSpec spec, const std::string& device = {});
    /// A trace, a kernel file or a launch file. If it cannot be read, `openFailed` says why and nothing changes.
    void openFile(const QString& path);
    void showRecording(std::shared_ptr<Run> run);
    /// A run that was made elsewhere in this window. Its sliders work.
    void showLive(std::shared_ptr<Run> run);

    /// The run that the current one is compared with, or null.
    std::shared_ptr<const Run> pinned() const { return pinned_; }
    void pin(std::shared_ptr<const Run> run);
    void pinFile(const QString& path);
    /// Whether the two are on show. The playhead then goes on to the end of the longer.
    void setCompares(bool compares);
    double lengthNs() const { return static_cast<double>(lengthWith(*run_)); }

    /// Changes the launch and runs it.
    void edit(const std::function<void(LaunchSpec&)>& change);
    /// Compiles and runs the launch again, for when a header has changed.
    void runAgain();
    void setDevice(const std::string& id);
    /// Copies the worker to the device's host, and runs the launch there.
    void copyWorker();
    /// From now on the simulator runs only so many blocks of this launch, or all for 0.
    void setSample(std::int64_t blocks);
    void cancel();

    /// Whether a page is up that shows a block's inside. A GPU's detail then comes with each run, and not after it.
    void setShowsLanes(bool shows);
    /// Runs the launch on the simulator, to find its hazards or to say more about a fault.
    void checkHazards();
    bool canCheck() const;
    bool isChecking() const { return checks_.isBusy(); }
    void measureGpu();
    void showEvidence(const Finding& finding);
    /// The same, on the page that is up.
    void seek(const Finding& finding);

    void changeView(const std::function<void(ViewState&)>& change);
    void select(const Selection& selection) {
        changeView([&](ViewState& view) { view.selection = selection; });
    }
    void setTheme(const Theme& theme);

signals:
    void specChanged();
    void sourceReplaced();
    void programChanged();
    void programViewChanged();
    void programPrinted(const QString& text);
    void workerNeeded(const QString& why);
    void runChanged();
    void pinnedChanged();
    void detailChanged(); ///< The same run has gained lanes or hazards
    void evidenceWanted(const gg::Finding& finding);
    void viewChanged();
    void selectionChanged();
    void themeChanged();
    void statusChanged(); ///< The problem, the GPUs, or whether a run is under way
    void opened(const QString& path);
    void openFailed(const QString& message);

private:
    /// Stops what runs for the spec before. Returns false if the user would rather keep their edits.
    bool replaceSpec(LaunchSpec spec);
    /// The same for the spec of an earlier run, whose text counts as an edit if its file has been saved since.
    bool goBackTo(const LaunchSpec& spec);
    std::int64_t lengthWith(const Run& run) const;
    void closeProgram();
    void start();
    void fit();
    void describeInBackground();
    /// What a job returns when it has failed.
    std::function<void()> failure(const std::exception& error, const std::stop_token& stop);
    ProgressListener listenerUntil(const std::stop_token& stop);
    void show(std::shared_ptr<Run> run);
    BlockId blockToShow(const Dim3& grid) const;
    void keepPlayheadInBlock();
    /// Starts to fetch whatever the run lacks for the selection.
    void followUp();
    void amend(const std::shared_ptr<Run>& run, const std::function<void(Launch&)>& change);
    void report(const QString& problem);

    Runner runner_, checker_;
    Backend backend_;
    RunOptions options_;
    LaunchSpec spec_;
    std::string savedText_;
    std::optional<KernelCache::Description> description_;
    bool isFitted_ = false; ///< Whether the spec's arguments are known to match its kernel
    std::shared_ptr<const Program> program_;
    ProgramView programView_;
    std::weak_ptr<void> programJob_; ///< Lives as long as the job that runs it
    std::shared_ptr<Run> run_;
    std::shared_ptr<const Run> pinned_;
    ViewState view_;
    const Theme* theme_ = &Theme::light();
    std::optional<Runner::Gpus> gpus_;
    std::vector<DeviceInfo> devices_;
    std::optional<Progress> progress_;
    QString problem_;
    std::string output_;
    bool isRecording_ = false;
    bool startsAfresh_ = true; ///< Whether the next run is of another launch, and so resets the view
    bool awaitsGpus_ = false;
    bool showsLanes_ = false, compares_ = false, hasFaultedOnGpu_ = false;
    std::optional<Finding> sought_; ///< Whose evidence is shown once its block's lanes are in
    QTimer idle_;                   ///< Holds the follow-up back while a slider moves
    // Last, so that their threads end before what they use.
    LatestJob files_, preparation_, jobs_, checks_;
};

} // namespace gg
