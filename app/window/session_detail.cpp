// What a session adds to a run once its picture is up: lanes, hazards and measurements.
#include "app/figures/stops.h"
#include "app/window/session.h"
#include "core/device/presets.h"

namespace gg {

void Session::setShowsLanes(bool shows) {
    showsLanes_ = shows;
    if (!run_ || !shows) return;
    keepPlayheadInBlock();
    emit viewChanged();
    followUp();
}

void Session::keepPlayheadInBlock() {
    const BlockId block = shownBlock(*run_, view_);
    if (run_->schedule.state(block, view_.playheadNs) != BlockState::Running)
        view_.playheadNs = static_cast<double>(run_->launch.blocks[block].startNs);
}

void Session::followUp() {
    if (!run_ || !view_.fetchesDetail || isBusy()) return;
    const Launch& launch = run_->launch;
    if (run_->trace.device.isPreset() && canCheck() && problem_.isEmpty()) checkHazards();
    const BlockId block = shownBlock(*run_, view_);
    const auto element = view_.selection.element;
    const bool hasAll = launch.detail && (!showsLanes_ || launch.detail->find(block)) &&
                        (!element || launch.detail->watched == element);
    if (hasAll || !launch.whyNoDetail.empty()) return;

    RunOptions options = options_;
    options.device = run_->trace.device.id;
    options.record.detail = {{block}, element};
    options.record.checksHazards = false;
    jobs_.submit([this, options, run = run_](const std::stop_token& stop) mutable -> std::function<void()> {
        options.progress = listenerUntil(stop);
        try {
            return [this, run, detail = std::make_shared<Detail>(backend_.inspect(run->trace.spec, options, stop))] {
                amend(run, [&](Launch& amended) { amended.detail = std::move(*detail); });
            };
        } catch (const std::exception& error) {
            if (stop.stop_requested()) return nullptr;
            return [this, run, why = std::string(error.what())] {
                amend(run, [&](Launch& amended) { amended.whyNoDetail = why; });
            };
        }
    });
    emit statusChanged();
}

void Session::amend(const std::shared_ptr<Run>& run, const std::function<void(Launch&)>& change) {
    if (run != run_) return;
    run_->amend(change);
    if (!isBusy()) progress_.reset();
    if (sought_ && run_->story(shownBlock(*run_, view_))) seekEvidence(*run_, *std::exchange(sought_, {}), view_);
    emit viewChanged();
    emit selectionChanged();
    emit detailChanged();
    emit statusChanged();
    idle_.start(0); // The selection may have moved on meanwhile.
}

bool Session::canCheck() const {
    if (isRecording_ || isChecking()) return false;
    return problem_.isEmpty() ? run_ && !run_->launch.hazardsChecked && run_->launch.sampledBlocks == 0
                              : hasFaultedOnGpu_;
}

void Session::checkHazards() {
    const auto device = std::ranges::find(devices_, options_.device, &DeviceInfo::id);
    RunOptions options{device == devices_.end() ? defaultPreset : presetLike(*device), {.checksHazards = true}};
    if (options.device == options_.device) options.record.timeoutSeconds = HUGE_VAL; // It has been seen to end.
    const auto run = problem_.isEmpty() ? run_ : nullptr;
    checks_.submit([this, options, run,
                    spec = run ? run->trace.spec : spec_](const std::stop_token& stop) -> std::function<void()> {
        try {
            return [this, run, findings = checker_.run(spec, options, stop).trace.launch().findings] {
                hasFaultedOnGpu_ = false;
                if (!run)
                    return report(problem_ + '\n' +
                                  qi18n("On the simulator: {}",
                                        findings.empty() ? translated("nothing goes wrong.") : findings[0].message));
                amend(run, [&](Launch& launch) {
                    launch.findings = findings;
                    launch.hazardsChecked = true;
                });
            };
        } catch (const std::exception& error) {
            if (stop.stop_requested()) return nullptr;
            return [this, why = qt(error.what())] { report(qi18n("The launch cannot be checked: {}.", why)); };
        }
    });
    emit statusChanged();
}

void Session::measureGpu() {
    jobs_.submit([this, device = options_.device](const std::stop_token& stop) -> std::function<void()> {
        try {
            runner_.measure(device, stop);
            return [this] { start(); };
        } catch (const std::exception& error) {
            if (stop.stop_requested()) return nullptr;
            return [this, why = qt(error.what())] { report(qi18n("The GPU cannot be measured: {}.", why)); };
        }
    });
    emit statusChanged();
}

void Session::showEvidence(const Finding& finding) {
    emit evidenceWanted(finding);
    seek(finding);
}

void Session::seek(const Finding& finding) {
    changeView([&](ViewState& view) {
        if (finding.block >= 0 && finding.block < run_->schedule.blockCount())
            view.selection = selectionOf(*run_, finding.block);
        seekEvidence(*run_, finding, view);
    });
    if (!run_->story(shownBlock(*run_, view_))) sought_ = finding;
}

} // namespace gg
