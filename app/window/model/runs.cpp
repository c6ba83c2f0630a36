#include "app/window/model/runs.h"

#include "app/window/model/estimate.h"
#include "app/window/model/sentence.h"
#include "core/analysis/run_findings.h"
#include "core/device/limits.h"
#include "core/device/presets.h"

#include <future>

namespace gg {

Problem problemOf(const Trace& faulted, bool isOnGpu) {
    const Finding fault = shownFindings({*faulted.launch().fault()}, faulted).front();
    return {qt(fault.message), isOnGpu, fault};
}

Runs::Runs(Document& document, Engine& engine, Devices& devices, View& view, std::int64_t sampleBlocks)
    : document_(document), engine_(engine), devices_(devices), view_(view), sampleBlocks_(sampleBlocks) {
    connect(&document, &Document::edited, this, &Runs::start);
    connect(&document, &Document::replaced, this, [this] {
        if (!current()) emit changed();
    });
    connect(&engine, &Engine::changed, this, [this] {
        if (engine_.task() != Task::Running && engine_.task() != Task::Compiling) dropEstimate();
    });
    connect(&devices, &Devices::gpusFound, this, [this] {
        if (document_.results().state == Results::State::Asked) start();
    });
}

RunOptions Runs::options() const {
    RunOptions options = devices_.options();
    options.record.sampleBlocks = sampleBlocks_;
    options.record.checksHazards = false; // That takes a second run, which waits until the slider rests.
    // A first picture can wait for its true times, and a lesson quotes them.
    const bool mayWait = !current() || !document_.spec().lesson.id.empty();
    options.machineCode = mayWait ? MachineCodeUse::KeptIfForTimes : MachineCodeUse::KeptIfRead;
    return options;
}

bool Runs::open(LaunchSpec spec, const std::string& device, Document::Keeps keeps) {
    const bool isFirst = document_.results().state == Results::State::NotRun;
    if (!document_.replace(std::move(spec), keeps)) return false;
    if (!device.empty()) devices_.use(device);
    if (!isFirst) sampleBlocks_ = 0; // The sample was for the launch before.
    runAgain();
    return true;
}

void Runs::showRecording(std::shared_ptr<Run> run) {
    if (!document_.replace(run->trace.spec, Document::Keeps::Nothing)) return;
    devices_.suit(run->trace);
    show(std::move(run), Results::State::Recorded);
}

void Runs::goBackTo(std::shared_ptr<Run> run) {
    run->trace.spec.annotations = document_.spec().annotations;
    if (!document_.replace(run->trace.spec, Document::Keeps::RunsOfKernel)) return;
    devices_.use(run->trace.device.id);
    show(std::move(run), Results::State::Live);
}

void Runs::show(std::shared_ptr<Run> run, Results::State state) {
    const bool isLive = state == Results::State::Live;
    if (isLive && view_.startsAfresh())
        preparation_.submit([&kernels = engine_.runner.kernels, run](const std::stop_token& stop) {
            kernels.prepare(run->trace, stop);
            return nullptr;
        });
    Results& results = document_.results();
    results.state = state;
    results.estimate = nullptr;
    run->trace.spec.annotations = document_.spec().annotations; // They may have changed while it ran.
    results.output = run->trace.output;
    const auto before = std::exchange(results.run, std::move(run));
    view_.followRun(before.get(), isLive && devices_.options().record.detail && engine_.backend.inspect);
    emit changed();
    engine_.report({});
}

void Runs::amend(const Run& run, const std::function<void(Launch&)>& change) {
    if (&run != current().get()) return;
    document_.results().run->amend(change);
    view_.followDetail();
    emit amended();
}

void Runs::runAgain() {
    engine_.forgetKernels();
    document_.forgetFit();
    start();
}

void Runs::runOn(const std::string& device) {
    devices_.use(device);
    if (!devices_.find(device)) document_.forgetFit(); // Compiling is what finds the GPU of a new host.
    if (!isPresetId(device)) sampleBlocks_ = 0;
    start();
}

void Runs::setSample(std::int64_t blocks) {
    sampleBlocks_ = blocks;
    start();
}

void Runs::copyWorker() {
    engine_.submit(Task::CopyingWorker, [this, device = devices_.current()](const std::stop_token&) {
        copyWorkerTo(hostOf(device));
        return [this] { start(); };
    });
}

void Runs::measureGpu() {
    engine_.submit(Task::Measuring,
                   [this, &runner = engine_.runner, device = devices_.current()](const std::stop_token& stop) {
                       try {
                           runner.measure(device, stop);
                       } catch (const std::exception& error) {
                           throw Refusal("The GPU cannot be measured: {}.", error.what());
                       }
                       return [this] { start(); };
                   });
}

void Runs::start() {
    Results::State& state = document_.results().state;
    if (state != Results::State::Live) state = Results::State::Asked;
    emit started();
    if (!devices_.gpus()) return;
    // A shape that was taken from the source may have been mended there.
    if (!document_.isFitted() && (document_.spec().gridGuess() || document_.spec().blockGuess())) return compile();
    Shape shape;
    try {
        shape = evaluate(document_.spec()).shape;
        checkShape(shape);
    } catch (const Refusal& refusal) {
        // This needs no compiler, so it is answered at once. A run under way must not replace the explanation.
        return engine_.stop(asSentence(refusal.what()));
    }
    if (document_.isFitted())
        run(shape);
    else
        compile();
}

/// Fits the launch to its kernel, and then starts again. The run finds the kernel compiled.
void Runs::compile() {
    const DeviceInfo* listed = devices_.find(devices_.current());
    engine_.submit(
        Task::Compiling, [this, &runner = engine_.runner, spec = document_.spec(), id = devices_.current(),
                          known = listed ? std::optional(*listed) : std::nullopt](const std::stop_token& stop) {
            const DeviceInfo device = known ? *known : runner.device(id, stop);
            // The device is opened meanwhile. If that fails, the run tries again and says why.
            [[maybe_unused]] const auto opened =
                std::async(std::launch::async, [&] { return hostOf(id).empty() ? runner.open(device, stop) : 0; });
            return [this, spec, id, device, found = runner.kernels.describe(spec, device)] {
                const LaunchSpec& now = document_.spec();
                // After a further edit, another compilation is under way. A save may have changed the file's name,
                // though.
                const bool isCurrent = spec.source.text == now.source.text && spec.kernel == now.kernel;
                if (!isCurrent || id != devices_.current()) return;
                devices_.add(device);
                devices_.use(device.id);
                document_.fit(found);
                start();
            };
        });
}

bool Runs::wantsEstimate(const Shape& shape) const {
    const PageNeeds& needs = view_.needs();
    const GridCamera& camera = view_.state().grid;
    // A sample has no lanes and no values, which these pages and a block's threads show.
    if (needs.showsLanes || needs.showsValues || needs.showsSteps || needs.compares || camera.focus || camera.zoom > 1)
        return false;
    return current() && !view_.startsAfresh() && isPresetId(devices_.current()) && sampleBlocks_ == 0 &&
           isWorthEstimating(shape, document_.results().secondsPerWork);
}

void Runs::showEstimate(std::shared_ptr<const Run> estimate) {
    document_.results().estimate = std::move(estimate);
    view_.followEstimate();
}

void Runs::dropEstimate() {
    if (document_.results().estimate) showEstimate(nullptr);
}

void Runs::run(const Shape& shape) {
    RunOptions wanted = options();
    const bool isSimulated = isPresetId(wanted.device);
    // The simulator counts as it goes. A GPU needs a second run for that, which waits unless lanes are on show.
    if (!isSimulated && !view_.needs().showsLanes) wanted.record.detail.reset();
    if (wanted.record.detail) wanted.record.detail->blocks = {view_.blockToShow(shape.grid)};
    engine_.submit(Task::Running,
                   [this, &engine = engine_, spec = document_.spec(), wanted, isSimulated,
                    estimates = wantsEstimate(shape)](const std::stop_token& stop) mutable -> LatestJob::Finish {
                       if (auto estimate =
                               estimates ? estimateOf(engine.backend, spec, wanted.device, stop) : nullptr) {
                           auto showIt = [this, estimate] { showEstimate(estimate); };
                           // A slider that has moved on gets its next estimate sooner than this launch's exact run.
                           if (stop.stop_requested()) return showIt;
                           engine.tell(stop, showIt);
                       }
                       wanted.progress = engine.progressUntil(stop);
                       const auto start = std::chrono::steady_clock::now();
                       Trace trace = engine.backend.run(spec, wanted, stop);
                       const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
                       if (trace.launch().fault())
                           return [this, problem = problemOf(trace, !isSimulated), output = trace.output] {
                               document_.results().output = output;
                               engine_.report(problem);
                           };
                       return [this, taken, run = std::make_shared<Run>(std::move(trace))] {
                           document_.results().secondsPerWork = taken.count() / workOf(run->launch.shape);
                           show(run, Results::State::Live);
                       };
                   });
}

} // namespace gg
