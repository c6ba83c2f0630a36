#include "app/window/model/programs.h"

#include "app/window/model/sentence.h"
#include "core/capture/capture.h"

namespace gg {

Programs::Programs(Document& document, Engine& engine, Devices& devices, View& view, Runs& runs)
    : document_(document), engine_(engine), devices_(devices), view_(view), runs_(runs), description_(document) {
    connect(&document, &Document::replaced, this, [this] {
        if (!current()) emit changed();
    });
}

void Programs::estimate(std::int64_t sampleBlocks) {
    emit restarted();
    run(*request_, sampleBlocks);
}

void Programs::run(ProgramRequest request, std::int64_t sampleBlocks) {
    if (!devices_.gpus()) return;
    request_ = std::make_shared<const ProgramRequest>(request);
    const LaunchSpec& spec = document_.spec();
    try {
        request.defines = evaluateVariables(spec).defines;
    } catch (const Refusal& refusal) {
        return engine_.stop(asSentence(refusal.what()));
    }
    request.includes = spec.includes;
    if (!request.sources.at(0).folder.empty()) request.workingFolder = request.sources[0].folder;
    RunOptions options = devices_.options();
    options.record.sampleBlocks = sampleBlocks;
    // Keeping memory for counts would get between the streams that a lesson is about.
    if (!spec.lesson.id.empty()) options.record.detail.reset();

    engine_.stop({});
    engine_.forgetKernels();
    engine_.submit(Task::RunningProgram, [this, &engine = engine_, request, options,
                                          lesson = spec.lesson](const std::stop_token& stop) mutable {
        std::size_t shown = 0;
        request.onOutput = [&](std::string_view text) {
            constexpr std::size_t mostShown = 1 << 18; // A flood would keep the window from answering.
            if (shown < mostShown) engine.tell(stop, [this, piece = qt(text)] { emit printed(piece); });
            shown += text.size();
        };
        options.progress = engine.progressUntil(stop);
        Trace trace = captureProgram(engine.runner, request, options, stop);
        trace.spec.lesson = lesson;
        return [this, program = std::make_shared<Program>(std::move(trace), true)] { show(program); };
    });
}

void Programs::showRecording(const std::shared_ptr<const Program>& program) {
    if (!document_.replace(program->trace.spec, Document::Keeps::Nothing)) return;
    document_.results().state = Results::State::Recorded;
    devices_.suit(program->trace);
    show(program);
}

void Programs::show(const std::shared_ptr<const Program>& program) {
    const ProgramTimeline& timeline = program->timeline;
    document_.results().program = program;
    ProgramView whole;
    whole.frame(timeline.workStartNs, timeline.workEndNs);
    view_.lookAtProgram(whole);
    emit changed();
    for (std::size_t launch = 0; launch < timeline.launches.size(); ++launch) {
        if (!timeline.hasBlocks(launch)) continue;
        pickLaunch(launch);
        break;
    }
    const bool isExplained = !timeline.findings.empty() && !timeline.findings[0].isAdvice();
    if (timeline.launches.empty() && !isExplained) engine_.report({translated("The program launched no kernel.")});
    const auto launches = program->trace.all<Launch>();
    for (std::size_t launch = 0; launch < launches.size(); ++launch)
        if (launches[launch]->fault()) engine_.report(problemOf(launchOf(program->trace, launch)));
}

void Programs::pickLaunch(std::size_t index) {
    const auto program = current();
    Trace trace = launchOf(program->trace, index);
    if (!document_.replace(trace.spec, Document::Keeps::Program)) return;
    const Launch& launch = trace.launch();
    const bool canRunAgain = program->isLive && launch.snapshot;
    if (program->isLive) devices_.use(trace.device.id);
    if (canRunAgain) describeKernel();
    ProgramView view = view_.programView();
    view.picked = index;
    view_.lookAtProgram(view);

    if (launch.blocks.empty()) {
        document_.results().state = canRunAgain ? Results::State::Asked : Results::State::Recorded;
        engine_.report(launch.fault() ? problemOf(trace) : Problem{translated("This launch's blocks were not kept.")});
    } else {
        runs_.show(std::make_shared<Run>(std::move(trace)),
                   canRunAgain ? Results::State::Live : Results::State::Recorded);
    }
}

/// The picked launch has its picture already, so the compiler is asked only for what the Code page shows.
void Programs::describeKernel() {
    description_.submit(
        [this, spec = document_.spec(), device = current()->trace.device](const std::stop_token&) -> LatestJob::Finish {
            try {
                return [this, found = engine_.runner.kernels.describe(spec, device)] {
                    if (!document_.description()) document_.describe(found);
                };
            } catch (const std::exception&) {
                return nullptr; // A run will say why.
            }
        });
}

} // namespace gg
