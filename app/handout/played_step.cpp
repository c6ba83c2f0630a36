#include "app/handout/played_step.h"

#include "core/base/error.h"
#include "core/trace/trace_file.h"

namespace gg {

PlayedStep play(const LessonStep& step, const PlayOptions& options, Runner& runner) {
    const bool mayRun = !step.runsProgram || options.runsPrograms;
    const bool usesRecordings =
        step.hasRecordings() && (!mayRun || (step.needsGpu && runner.device(options.device).isPreset()));
    if (!mayRun && !usesRecordings)
        return {.remark = translated("This step is a whole program, and it was not run for this export.")};
    const auto traceOf = [&](const Setup& setup) {
        if (!usesRecordings || !setup.device.empty()) return runSetup(runner, step, setup, options.device);
        Trace trace = openTrace(setup.recording);
        if (!setup.isShownBy(trace))
            throw Refusal("the lesson has changed since {} was recorded", setup.recording.filename().string());
        trace.spec.annotations = setup.spec.annotations;
        return trace;
    };

    PlayedStep played{.isRecorded = usesRecordings};
    const Trace& before = played.before.emplace(traceOf(step.before));
    played.numbers = LessonNumbers(before);
    if (!options.wantsAnswer) return played;

    const Trace& after = played.after.emplace(traceOf(step.after));
    played.answer = {step, LessonNumbers(after, &before), after.origin};
    if (!played.answer.holds)
        played.remark =
            i18n("On the {} it comes out otherwise than the lesson expects, so no answer is given.", after.device.name);
    return played;
}

} // namespace gg
