// A session's whole program, and the launch that is picked from it.
#include "app/window/session.h"
#include "app/window/style.h"

namespace gg {

void Session::runProgram(ProgramRequest request) {
    if (!gpus_) return;
    checks_.cancel();
    jobs_.cancel();
    runner_.kernels.forget();
    checker_.kernels.forget();
    request.includes = spec_.includes;
    try {
        request.defines = evaluateVariables(spec_).defines;
    } catch (const Refusal& refusal) {
        return report(asSentence(refusal.what()));
    }
    if (!request.sources.at(0).folder.empty()) request.workingFolder = request.sources[0].folder;
    const auto token = std::make_shared<int>();
    programJob_ = token;
    jobs_.submit([this, request, token, options = options_,
                  lesson = spec_.lesson](const std::stop_token& stop) mutable -> std::function<void()> {
        std::size_t shown = 0;
        request.onOutput = [&](std::string_view text) {
            constexpr std::size_t mostShown = 1 << 18; // A flood would keep the window from answering.
            if (std::exchange(shown, shown + text.size()) < mostShown)
                QMetaObject::invokeMethod(this, [this, piece = qt(text)] { emit programPrinted(piece); });
        };
        options.record.sampleBlocks = 0;
        try {
            // Keeping memory for counts would get between the streams that a lesson is about.
            if (!lesson.id.empty()) options.record.detail.reset();
            Trace trace = captureProgram(runner_, request, options, stop);
            trace.spec.lesson = lesson;
            return [this, token, program = std::make_shared<Program>(std::move(trace), true)] { showProgram(program); };
        } catch (const std::exception& error) {
            return failure(error, stop);
        }
    });
    report("");
}

void Session::showProgram(std::shared_ptr<const Program> program) {
    if (!program->isLive) {
        if (!replaceSpec(program->trace.spec)) return;
        isRecording_ = true;
        emit specChanged();
    }
    program_ = std::move(program);
    const ProgramTimeline& timeline = program_->timeline;
    programView_ = {};
    programView_.frame(timeline.workStartNs, timeline.workEndNs);
    emit programChanged();
    for (std::size_t launch = 0; launch < timeline.launches.size() && !programView_.picked; ++launch)
        if (timeline.hasBlocks(launch)) pickLaunch(launch);
    if (timeline.launches.empty()) report(translated("The program launched no kernel."));
    for (const Launch* launch : program_->trace.all<Launch>())
        if (launch->fault()) report(qt(launch->kernel + ": " + launch->fault()->message));
}

void Session::pickLaunch(std::size_t index) {
    Trace trace = launchOf(program_->trace, index);
    const Launch& launch = trace.launch();
    if (launch.blocks.empty())
        return report(launch.fault() ? qt(launch.fault()->message) : translated("This launch's blocks were not kept."));
    if (!goBackTo(trace.spec)) return;
    isRecording_ = !program_->isLive || !launch.snapshot;
    programView_.picked = index;
    if (program_->isLive) options_.device = trace.device.id;
    emit specChanged();
    emit programViewChanged();
    if (!isRecording_) describeInBackground();
    show(std::make_shared<Run>(std::move(trace)));
}

void Session::lookAtProgram(const ProgramView& view) {
    programView_ = view;
    emit programViewChanged();
}

} // namespace gg
