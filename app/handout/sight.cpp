#include "app/handout/sight.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/run/trace_steps.h"

namespace gg {
namespace {

/// The element that the launch gets wrong first, and the block that wrote it.
std::optional<std::pair<std::string, std::int64_t>> firstWrongOf(const Launch& launch) {
    const auto wrong = std::ranges::find_if(launch.verdicts, &Verdict::wrong);
    if (wrong == launch.verdicts.end() || !launch.steps.outcomes) return std::nullopt;
    const steps::Stage& stage = *launch.steps.stage;
    const auto array = std::ranges::find(stage.arrays, wrong->buffer, &steps::Array::name);
    if (array == stage.arrays.end()) return std::nullopt;
    const auto writer = launch.steps.outcomes->at(array - stage.arrays.begin())
                            .writerOf(wrong->firstWrong * stage.script.types[array->type].bytes);
    return std::pair(fmt::format("{}[{}]", wrong->buffer, wrong->firstWrong), writer == steps::none ? 0 : writer);
}

SteppedSight valuesOfPhase(const LessonStep& step, StepPhase phase, Trace trace, Stepper& stepper) {
    std::int64_t block = 0;
    recordSteps(trace, {&block, 1}, stepper);
    auto [place, isAtEnd] = valuesPlaceOf(step, phase);
    if (const auto wrong = firstWrongOf(trace.launch());
        wrong && step.view == figures::origin.id && place.element.empty()) {
        std::tie(place.element, block) = *wrong;
        isAtEnd = true;
        recordSteps(trace, {&block, 1}, stepper);
    }
    SteppedSight values(trace.launch().steps, block);
    if (isAtEnd) values.view.goTo(endOf(values.replay()));
    goToPlace(values.replay(), place, values.view);
    return values;
}

} // namespace

std::vector<std::string> viewNames() {
    std::vector<std::string> ids{"schedule", "program"};
    for (const auto* kind : figures::all) ids.emplace_back(kind->id);
    ids.emplace_back(figures::stepPage);
    for (const auto* kind : figures::ofSteps) ids.emplace_back(kind->id);
    return ids;
}

void checkViewName(const std::string& id) {
    if (std::ranges::count(viewNames(), id) == 0)
        throw Refusal("there is no view '{}'; the views are {}", id, join(viewNames()));
}

ViewState firstViewOf(const Run& run) {
    const BlockId first = shownBlock(run, {});
    return {.playheadNs = run.launch.blocks[first].middleNs(), .selection = selectionOf(run, first)};
}

Sight sightOfPhase(const LessonStep& step, StepPhase phase, const Trace& trace, const Trace& before, Stepper& stepper) {
    if (trace.program) return ProgramSight(trace);
    if (figures::isOfSteps(step.view)) {
        const SteppedSight values = valuesOfPhase(step, phase, trace, stepper);
        // Until an element is picked, there is no origin to draw.
        const bool lacksPick = step.view == figures::origin.id && !values.view.pick;
        return ValuesSight{values, lacksPick ? &figures::arrays : figures::stepFigureNamed(step.view)};
    }
    const StepSight wanted = sightOf(step, phase, false);
    RunSight sight{std::make_shared<Run>(trace), figures::named(wanted.view.toStdString())};
    sight.view = firstViewOf(*sight.run);
    aimAtStep(step, phase, wanted, *sight.run, &before, sight.view);
    if (sight.kind && (sight.kind->needsValues || sight.kind == &figures::pictures)) {
        const std::int64_t block = shownBlock(*sight.run, sight.view);
        recordSteps(sight.run->trace, {&block, 1}, stepper);
    }
    if (wanted.compares) sight.earlier = std::make_shared<Run>(before);
    return sight;
}

ProgramSight::ProgramSight(const Trace& trace) {
    struct Kept {
        explicit Kept(Trace recorded) : trace(std::move(recorded)) {}
        Trace trace;
        ProgramTimeline timeline{trace};
    };
    const auto kept = std::make_shared<const Kept>(trace);
    timeline = {kept, &kept->timeline};
    view.frame(timeline->workStartNs, timeline->workEndNs);
}

Sheet RunSight::sheet() const {
    return earlier ? comparisonSheet(earlier, run, *kind, view, false) : runSheet(run, kind, view);
}

Sheet sheetOf(const Sight& sight, const Trace& trace) {
    if (const auto* program = std::get_if<ProgramSight>(&sight)) return programSheet(program->timeline, program->view);
    if (const auto* run = std::get_if<RunSight>(&sight)) return run->sheet();
    const auto& [values, kind] = std::get<ValuesSight>(sight);
    Sheet sheet = stepSheet(values.stepped, kind, values.view, trace.launch().kernel);
    sheet.annotate(trace.spec);
    return sheet;
}

} // namespace gg
