#include "app/window/model/inspector.h"

#include "core/analysis/run_findings.h"
#include "core/device/presets.h"

#include <sys/resource.h>

namespace gg {

Inspector::Inspector(const Document& document, Engine& engine, const Devices& devices, const View& view, Runs& runs)
    : document_(document), engine_(engine), devices_(devices), view_(view), runs_(runs), checks_(document) {
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &Inspector::followUp);
    connect(&view, &View::needsChanged, this, &Inspector::followUp);
    connect(&view, &View::selectionChanged, this, [this] { rest_.start(0); });
    connect(&runs, &Runs::changed, this, [this] { rest_.start(120); });
    connect(&runs, &Runs::started, this, &Inspector::stopChecking);
    connect(&document, &Document::replaced, this, &Inspector::stopChecking);
}

void Inspector::followUp() {
    const auto run = runs_.current();
    const ViewState& state = view_.state();
    if (!run || !state.fetchesDetail || engine_.isBusy()) return;
    if (run->trace.device.isPreset() && canCheck() && engine_.problem().isEmpty()) checkHazards();

    const auto& detail = run->launch.detail;
    const BlockId block = shownBlock(*run, state);
    const auto element = state.selection.element;
    const bool hasAll =
        detail && (!view_.needs().showsLanes || detail->find(block)) && (!element || detail->watched == element);
    if (!hasAll && run->launch.whyNoDetail.empty()) recordLanes(block, element);
}

void Inspector::recordLanes(BlockId block, std::optional<ElementId> element) {
    const auto run = runs_.current();
    RunOptions options = runs_.options();
    options.device = run->trace.device.id;
    options.record.detail = {{block}, element};
    engine_.submit(
        Task::RecordingLanes,
        [this, &engine = engine_, options, run](const std::stop_token& stop) mutable -> LatestJob::Finish {
            options.progress = engine.progressUntil(stop);
            try {
                const auto detail = std::make_shared<Detail>(engine.backend.inspect(run->trace.spec, options, stop));
                return [this, run, detail] { runs_.amend(*run, [&](Launch& it) { it.detail = std::move(*detail); }); };
            } catch (const std::exception& error) {
                if (stop.stop_requested()) throw;
                // The picture is still right, so this is told in the figures that lack lanes, and is not a problem.
                return [this, run, why = std::string(error.what())] {
                    runs_.amend(*run, [&](Launch& it) { it.whyNoDetail = why; });
                };
            }
        });
}

bool Inspector::canCheck() const {
    if (runs_.isRecording() || isChecking()) return false;
    const Results& results = document_.results();
    if (!results.problem.text.isEmpty()) return results.problem.isFaultOnGpu && !engine_.isBusy();
    return results.run && !results.run->launch.hazardsChecked && results.run->launch.sampledBlocks == 0;
}

void Inspector::checkHazards() {
    const DeviceInfo* device = devices_.find(devices_.current());
    RunOptions options{device ? presetLike(*device) : defaultPreset, {.checksHazards = true}};
    options.machineCode = MachineCodeUse::KeptIfRead;                                   // Its times are not shown.
    if (options.device == devices_.current()) options.record.timeoutSeconds = HUGE_VAL; // It has been seen to end.
    const auto run = engine_.problem().isEmpty() ? runs_.current() : nullptr;
    const LaunchSpec& spec = run ? run->trace.spec : document_.spec();
    checks_.submit([this, options, run, spec](const std::stop_token& stop) -> LatestJob::Finish {
        // This thread, and the worker that it starts, give way to the runs that the user is waiting for.
        ::setpriority(PRIO_PROCESS, 0, 8);
        try {
            const Trace trace = engine_.checker.run(spec, options, stop).trace;
            // A run's findings are made fit to be shown later, along with its advice.
            return
                [this, run, findings = run ? trace.launch().findings : shownFindings(trace.launch().findings, trace)] {
                    takeFindings(run.get(), findings);
                };
        } catch (const std::exception& error) {
            if (stop.stop_requested()) return nullptr;
            return
                [this, why = qt(error.what())] { engine_.report({qi18n("The launch cannot be checked: {}.", why)}); };
        }
    });
    emit changed();
}

/// `run` is null if the check was to explain a fault.
void Inspector::takeFindings(const Run* run, const std::vector<Finding>& findings) {
    if (run) {
        runs_.amend(*run, [&](Launch& launch) {
            launch.findings = findings;
            launch.hazardsChecked = true;
        });
    } else if (document_.results().problem.isFaultOnGpu) {
        const std::string outcome = findings.empty() ? translated("nothing goes wrong.") : findings[0].message;
        engine_.report({engine_.problem() + '\n' + qi18n("On the simulator: {}", outcome), false,
                        findings.empty() ? std::nullopt : std::optional(findings[0])});
    }
    emit changed();
}

void Inspector::stopChecking() {
    checks_.cancel();
    emit changed();
}

} // namespace gg
