#include "app/figures/lesson_place.h"

#include "app/figures/block_colours.h"
#include "app/figures/steps/step_figures.h"
#include "app/figures/stops.h"
#include "core/source/own_launch.h"
#include "core/source/source_text.h"

#include <QRegularExpression>

namespace gg {
namespace {

std::optional<ElementId> firstWrongElement(const Launch& launch) {
    if (!launch.detail) return std::nullopt;
    for (const Verdict& verdict : launch.verdicts)
        for (int buffer = 0; verdict.wrong > 0 && buffer < std::ssize(launch.detail->buffers); ++buffer)
            if (launch.detail->buffers[buffer].name == verdict.buffer) return ElementId{buffer, verdict.firstWrong};
    return std::nullopt;
}

/// The first name in each of a lesson text's placeholders.
QStringList namesIn(const std::string& text) {
    static const QRegularExpression placeholder(R"(\{(?:before\.)?(\w+))");
    QStringList names;
    for (const auto& match : placeholder.globalMatch(qt(text))) names << match.captured(1);
    return names;
}

void stressAnswer(const LessonStep& step, const StepSight& sight, const Run& run, ViewState& view) {
    const FigureKind* kind = figures::named(sight.view.toStdString());
    view.stressedFacts = namesIn(step.answer.text);
    const auto& blocks = run.launch.blocks;
    const bool isTimeline = kind == &figures::timeline;
    if (isTimeline)
        view.selection = selectionOf(run, std::ranges::max_element(blocks, {}, &BlockRecord::endNs) - blocks.begin());
    if (step.showsLastBlock) view.selection = selectionOf(run, blocks.size() - 1);
    if (step.block && *step.block < std::ssize(blocks)) view.selection = selectionOf(run, *step.block);
    if (step.thread && *step.thread < run.launch.shape.block.volume()) view.selection.pickThread(*step.thread);
    if (kind == &figures::data) view.selection.element = firstWrongElement(run.launch);

    // The hierarchy tells most once everything has happened, and a timeline or a picture during the tail.
    const auto durationNs = static_cast<double>(run.schedule.durationNs());
    if (kind == &figures::joined)
        view.playheadNs = blocks[shownBlock(run, view)].middleNs();
    else if (kind == &figures::hierarchy || (isTimeline && sight.compares))
        view.playheadNs = durationNs;
    else if (isTimeline || kind == &figures::pictures)
        view.playheadNs = (static_cast<double>(run.schedule.lastStartNs()) + durationNs) / 2;
}

} // namespace

StepSight sightOf(const LessonStep& step, StepPhase phase, bool canSweep) {
    const bool isSweep = step.view == "sweep";
    const bool isPlacement = step.view == figures::placement.id;
    // The kernel before the change may have no fragments, and if it has, they give the answer away.
    if (phase == StepPhase::Question && step.view == figures::fragments.id) return {figures::warps.id};
    if (phase == StepPhase::Question) return {isSweep ? figures::timeline.id : qt(step.view)};
    if (isSweep && !canSweep) return {figures::timeline.id, true};
    const FigureKind* kind = figures::named(step.view);
    return {qt(step.view), kind && kind->canBeCompared() && (step.compares || isPlacement)};
}

void aimAtStep(const LessonStep& step, StepPhase phase, const StepSight& sight, const Run& run, const Trace* before,
               ViewState& view) {
    const bool isAnswer = phase == StepPhase::Answer;
    if (isAnswer && !step.colouring.empty()) view.colouring = colouringNamed(step.colouring);
    if (isAnswer) stressAnswer(step, sight, run, view);
    if (isAnswer && before && !before->program && before->device.name == run.trace.device.name) {
        view.earlierNs = before->launch().durationNs();
        if (sight.compares && view.playheadNs >= static_cast<double>(run.schedule.durationNs()))
            view.playheadNs = std::max(view.playheadNs, static_cast<double>(view.earlierNs));
    }
    if (step.zooms) view.grid = {.focus = shownBlock(run, view)};

    // The step's line is in the kernel that it changes to, so it means nothing in another.
    const int line = isAnswer || step.before.spec.kernel == step.after.spec.kernel ? step.line : 0;
    if (step.view == figures::banks.id)
        seekEvidence(run, {FindingKind::BankConflict, line}, view);
    else if (step.view == figures::coalescing.id)
        seekEvidence(run, {FindingKind::Uncoalesced, line}, view);
    else if (line > 0)
        seekEvidence(run, {FindingKind::Divergence, line}, view);
    if (step.warp > 0 && step.warp < run.launch.shape.warpsPerBlock()) view.selection.warp = step.warp;
}

std::pair<int, int> linesOfLesson(const LaunchSpec& spec) {
    constexpr int shortFile = 8;
    const std::string code = codeOf(withLineFeeds(spec.source.text));
    const auto lineAt = [&](std::size_t place) {
        return 1 + static_cast<int>(std::ranges::count(code.substr(0, place), '\n'));
    };
    const int lastLine = lineAt(code.find_last_not_of('\n'));
    const std::string name = spec.kernel.empty() ? "__global__" : spec.kernel.substr(0, spec.kernel.find('<'));
    const std::size_t start = hasMain(spec.source) ? std::string::npos : findWord(code, name);
    const std::size_t brace = code.find('{', start);
    if (brace == std::string::npos || lastLine <= shortFile) return {1, lastLine};
    return {lineAt(start), lineAt(afterBrackets(code, brace, '}') - 1)};
}

std::pair<StepPlace, bool> valuesPlaceOf(const LessonStep& step, StepPhase phase) {
    // A question about a whole history needs its rows filled.
    if (phase == StepPhase::Question) return {{}, step.view == figures::history.id};
    return {{step.line, step.pass, step.thread, step.element, step.zooms}, true};
}

} // namespace gg
