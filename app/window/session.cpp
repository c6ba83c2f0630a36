#include "app/window/session.h"

#include "app/window/style.h"
#include "core/base/numbers.h"
#include "core/device/limits.h"
#include "core/device/presets.h"
#include "core/lesson/course.h"
#include "core/trace/trace_file.h"

namespace gg {

Session::Session(RunOptions options, std::optional<Backend> backend)
    : backend_(std::move(backend).value_or(
          Backend{[this] { return runner_.gpus(); },
                  [this](const auto&... arguments) { return runner_.run(arguments...).trace; },
                  [this](const auto&... arguments) { return runner_.inspect(arguments...); }})),
      options_(std::move(options)) {
    idle_.setSingleShot(true);
    connect(&idle_, &QTimer::timeout, this, &Session::followUp);
    // Nothing runs until this is in, so it has the runner to itself.
    preparation_.submit([this](const std::stop_token&) {
        return [this, gpus = backend_.gpus()] {
            gpus_ = gpus;
            devices_ = gpus.list;
            devices_.insert(devices_.end(), presets().begin(), presets().end());
            if (options_.device.empty() || options_.device == "gpu")
                options_.device = gpus.list.empty() ? defaultPreset : gpus.list[0].id;
            if (std::exchange(awaitsGpus_, false)) start();
            emit statusChanged();
        };
    });
}

RunOptions Session::options() const {
    RunOptions whole = options_;
    whole.record.checksHazards = false;
    whole.record.sampleBlocks = 0;
    return whole;
}

bool Session::open(LaunchSpec spec, const std::string& device) {
    if (!replaceSpec(std::move(spec))) return false;
    if (!device.empty()) options_.device = device;
    files_.cancel();
    closeProgram();
    if (run_) options_.record.sampleBlocks = 0; // A sample was for the launch before.
    runAgain();
    return true;
}

void Session::closeProgram() {
    programView_ = {};
    if (std::exchange(program_, nullptr)) emit programChanged();
}

void Session::openFile(const QString& path) {
    files_.submit([this, path](const std::stop_token& stop) -> std::function<void()> {
        try {
            std::function<void()> present;
            if (!isTracePath(path.toStdString()))
                present = [this, spec = openSource(path.toStdString())] { open(spec); };
            else if (Trace trace = openTrace(path.toStdString()); trace.program)
                present = [this, program = std::make_shared<Program>(std::move(trace), false)] {
                    showProgram(program);
                };
            else
                present = [this, run = std::make_shared<Run>(std::move(trace))] { showRecording(run); };
            if (stop.stop_requested()) return nullptr;
            return [this, path, present] { present(), emit opened(path); };
        } catch (const std::exception& error) {
            return [this, message = asSentence(error.what())] { emit openFailed(message); };
        }
    });
}

void Session::showRecording(std::shared_ptr<Run> run) {
    if (!replaceSpec(run->trace.spec)) return;
    closeProgram();
    isRecording_ = true;
    awaitsGpus_ = false;
    emit specChanged();
    show(std::move(run));
}

void Session::showLive(std::shared_ptr<Run> run) {
    const LaunchSpec& spec = run->trace.spec;
    const auto description = spec.source == spec_.source && spec.kernel == spec_.kernel ? description_ : std::nullopt;
    if (!goBackTo(spec)) return;
    closeProgram();
    description_ = description;
    isRecording_ = false;
    options_.device = run->trace.device.id;
    emit specChanged();
    show(std::move(run));
}

void Session::edit(const std::function<void(LaunchSpec&)>& change) {
    try {
        change(spec_);
        start();
    } catch (const Refusal& refusal) {
        jobs_.cancel();
        report(asSentence(refusal.what()));
    }
}

void Session::runAgain() {
    runner_.kernels.forget();
    checker_.kernels.forget();
    isFitted_ = false;
    start();
}

void Session::copyWorker() {
    jobs_.submit([this, device = options_.device](const std::stop_token& stop) -> std::function<void()> {
        try {
            copyWorkerTo(hostOf(device));
            return [this] { start(); };
        } catch (const std::exception& error) {
            return failure(error, stop);
        }
    });
    emit statusChanged();
}

std::function<void()> Session::failure(const std::exception& error, const std::stop_token& stop) {
    if (stop.stop_requested()) return nullptr;
    return
        [this, message = asSentence(error.what()), needsWorker = dynamic_cast<const WorkerNeeded*>(&error) != nullptr] {
            report(message);
            if (needsWorker) emit workerNeeded(message);
        };
}

void Session::setDevice(const std::string& id) {
    options_.device = id;
    if (std::ranges::count(devices_, id, &DeviceInfo::id) == 0) isFitted_ = false; // Fitting finds a new host's GPU.
    if (!isPresetId(id)) options_.record.sampleBlocks = 0;
    start();
}

void Session::setSample(std::int64_t blocks) {
    options_.record.sampleBlocks = blocks;
    start();
}

void Session::cancel() {
    jobs_.cancel();
    report(qi18n("Cancelled."));
}

ProgressListener Session::listenerUntil(const std::stop_token& stop) {
    return [this, stop](const Progress& progress) {
        constexpr double worthShowingSeconds = 0.4;
        if (progress.seconds < worthShowingSeconds) return;
        QMetaObject::invokeMethod(this, [this, stop, progress] {
            if (stop.stop_requested()) return;
            progress_ = progress;
            emit statusChanged();
        });
    };
}

void Session::start() {
    if (!gpus_) {
        awaitsGpus_ = true;
        emit specChanged();
        return;
    }
    isRecording_ = hasFaultedOnGpu_ = false;
    progress_.reset();
    sought_.reset();
    checks_.cancel();
    RunOptions wanted = options_;
    try {
        // What needs no compiler is answered at once, and keeps a run under way from replacing the explanation.
        const Shape shape = evaluate(spec_).shape;
        checkShape(shape);
        // The simulator counts as it goes. What would take a second run waits until the slider rests.
        wanted.record.checksHazards = false;
        if (!showsLanes_ && !isPresetId(wanted.device)) wanted.record.detail.reset();
        if (wanted.record.detail) wanted.record.detail->blocks = {blockToShow(shape.grid)};
    } catch (const Refusal& refusal) {
        jobs_.cancel();
        emit specChanged();
        report(asSentence(refusal.what()));
        return;
    }
    if (!isFitted_) {
        fit();
        emit specChanged();
        emit statusChanged();
        return;
    }
    jobs_.submit([this, spec = spec_, options = wanted](const std::stop_token& stop) mutable -> std::function<void()> {
        options.progress = listenerUntil(stop);
        try {
            Trace trace = backend_.run(spec, options, stop);
            if (const Finding* fault = trace.launch().fault()) {
                return [this, message = qt(fault->message), output = trace.output] {
                    output_ = output;
                    hasFaultedOnGpu_ = !isPresetId(options_.device);
                    report(message);
                };
            }
            return [this, run = std::make_shared<Run>(std::move(trace))] { show(run); };
        } catch (const std::exception& error) {
            return failure(error, stop);
        }
    });
    emit specChanged();
    emit statusChanged();
}

/// A block's index means the same only in the same grid.
BlockId Session::blockToShow(const Dim3& grid) const {
    return !startsAfresh_ && run_ && run_->launch.shape.grid == grid ? shownBlock(*run_, view_) : firstShownBlock(grid);
}

void Session::show(std::shared_ptr<Run> run) {
    const BlockId block = blockToShow(run->launch.shape.grid);
    const auto before = std::exchange(run_, std::move(run));
    const bool afresh = std::exchange(startsAfresh_, false) || !before;
    // The playhead keeps its place within the shown block if it was there, and else within the launch.
    const BlockRecord& now = run_->launch.blocks[block];
    const auto within = [&](double share) {
        return static_cast<double>(now.startNs) + share * static_cast<double>(now.durationNs());
    };
    if (afresh) {
        view_ = {.playheadNs = within(0.5), .colouring = view_.colouring};
    } else if (const BlockRecord& then = before->launch.blocks[shownBlock(*before, view_)];
               (showsLanes_ || view_.selection.block) &&
               before->schedule.state(shownBlock(*before, view_), view_.playheadNs) == BlockState::Running) {
        view_.playheadNs =
            within((view_.playheadNs - static_cast<double>(then.startNs)) / static_cast<double>(then.durationNs()));
    } else {
        view_.playheadNs *= ratioOf(lengthWith(*run_), lengthWith(*before));
    }
    view_.playheadNs = std::min(view_.playheadNs, lengthNs());

    Selection& selection = view_.selection;
    if (afresh || selection.block) selection = {block, now.sm, selection.warp, selection.lane};
    if (selection.sm && std::ranges::count(run_->schedule.sms(), *selection.sm) == 0) selection = {};
    selection.warp = std::min(selection.warp, static_cast<int>(run_->launch.shape.warpsPerBlock()) - 1);
    selection.element.reset();
    if (showsLanes_) keepPlayheadInBlock(); // Not sooner: the selection was of another grid.
    view_.fetchesDetail = !isRecording_ && options_.record.detail && backend_.inspect;
    idle_.start(120);

    output_ = run_->trace.output;
    emit runChanged();
    emit selectionChanged();
    emit viewChanged();
    report("");
    if (!afresh || isRecording_) return;
    preparation_.submit([this, first = run_](const std::stop_token& stop) {
        runner_.kernels.prepare(first->trace, stop);
        return nullptr;
    });
}

void Session::report(const QString& problem) {
    problem_ = problem;
    progress_.reset();
    emit statusChanged();
}

void Session::changeView(const std::function<void(ViewState&)>& change) {
    const Selection before = view_.selection;
    change(view_);
    if (run_) view_.playheadNs = std::clamp(view_.playheadNs, 0.0, lengthNs());
    if (run_ && showsLanes_ && view_.selection.block != before.block) keepPlayheadInBlock();
    if (view_.selection != before) {
        emit selectionChanged();
        idle_.start(0);
    }
    emit viewChanged();
}

void Session::setTheme(const Theme& theme) {
    theme_ = &theme;
    emit themeChanged();
    emit viewChanged();
}

} // namespace gg
