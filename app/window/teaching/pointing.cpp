#include "app/window/teaching/pointing.h"

#include "app/figures/block_colours.h"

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

void goToPlace(const LessonStep& step, int line, Session& session, Pages& pages) {
    const Run& run = *session.runs.current();
    const FigureKind* kind = figures::named(step.view);
    if (step.zooms) pages.schedule->grid().focusOn(shownBlock(run, session.view.state()));
    if (kind == &figures::banks)
        session.view.seek({FindingKind::BankConflict, line});
    else if (kind == &figures::coalescing)
        session.view.seek({FindingKind::Uncoalesced, line});
    else if (line > 0)
        session.view.seek({FindingKind::Divergence, line});
    if (step.warp > 0 && step.warp < run.launch.shape.warpsPerBlock())
        session.view.change([&](ViewState& view) { view.selection.warp = step.warp; });
}

/// Shows the program on the time scale of the run before, so that a faster one looks shorter.
void keepTimeScale(const Trace& before, const ProgramTimeline& now, View& view) {
    const ProgramTimeline then(before);
    ProgramView framed = view.programView();
    framed.frame(now.workStartNs, std::max(now.workEndNs, now.workStartNs + then.workEndNs - then.workStartNs));
    view.lookAtProgram(framed);
}

void stressAnswer(const LessonStep& step, const FigureKind& kind, bool compares, const Run& run, ViewState& view) {
    view.stressedFacts = namesIn(step.answer.text);
    if (!step.colouring.empty()) view.colouring = colouringNamed(step.colouring);
    const auto& blocks = run.launch.blocks;
    const bool isTimeline = &kind == &figures::timeline;
    if (isTimeline)
        view.selection = selectionOf(run, std::ranges::max_element(blocks, {}, &BlockRecord::endNs) - blocks.begin());
    if (step.showsLastBlock) view.selection = selectionOf(run, blocks.size() - 1);
    if (&kind == &figures::data) view.selection.element = firstWrongElement(run.launch);
    // The hierarchy tells most once everything has happened, and a timeline or a picture during the tail.
    if (&kind == &figures::hierarchy || (isTimeline && compares))
        view.playheadNs = HUGE_VAL;
    else if (isTimeline || &kind == &figures::pictures)
        view.playheadNs = static_cast<double>(run.schedule.lastStartNs() + run.schedule.durationNs()) / 2;
}

} // namespace

QString controlMovedBy(const LessonStep& step) {
    const LaunchSpec& before = step.before.spec;
    const LaunchSpec& after = step.after.spec;
    for (const Variable& variable : after.variables)
        if (const Variable* old = before.variable(variable.name); old && old->value != variable.value)
            return after.block[0] == variable.name ? "block.x" : qt(variable.name);
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (before.block[axis] != after.block[axis]) return QString("block.") + axisNames[axis];
    if (before.shared != after.shared) return "shared";
    return before.grid != after.grid ? "gridFollows" : "";
}

QString sheetForQuestion(const LessonStep* step) {
    return !step || step->view == "sweep" || step->view == figures::placement.id ? "schedule" : qt(step->view);
}

void pointAtQuestion(const LessonStep& step, Session& session, Pages& pages) {
    if (step.runsProgram) return;
    // A question about a whole history needs its rows filled.
    if (figures::isOfSteps(step.view)) return session.stepping.goTo({}, step.view == figures::history.id);
    // The step's line is in the kernel that it changes to, so it means nothing in another.
    goToPlace(step, step.before.spec.kernel == step.after.spec.kernel ? step.line : 0, session, pages);
}

QString pointAtAnswer(const LessonStep& step, const Trace& before, Session& session, Pages& pages) {
    // A sweep is made of live runs, so for a recording the step's two runs stand in.
    const bool lacksSweep = step.view == "sweep" && session.runs.isRecording();
    const FigureKind* kind = lacksSweep ? &figures::timeline : figures::named(step.view);
    const bool compares = kind && (step.compares || lacksSweep || kind == &figures::placement);
    QString sheet = compares ? "compare" : qt(step.view);
    session.playback.setPlaying(false);
    if (compares) pages.compare->setKind(*kind);
    pages.turnTo(sheet);
    if (!step.sweep.empty() && !session.runs.isRecording()) pages.sweep->start(qt(step.sweep));
    if (const auto program = session.programs.current(); program && before.program)
        keepTimeScale(before, program->timeline, session.view);
    if (const auto run = session.runs.current(); run && figures::isOfSteps(step.view)) {
        const auto& verdicts = run->launch.verdicts;
        const auto wrong = std::ranges::find_if(verdicts, &Verdict::wrong);
        if (step.view == figures::origin.id && step.element.empty() && wrong != verdicts.end())
            session.stepping.show(*wrong);
        else
            session.stepping.goTo({step.line, step.pass, {}, step.element, step.zooms}, true);
    }
    if (const auto run = session.runs.current(); run && kind) {
        session.view.change([&](ViewState& view) { stressAnswer(step, *kind, compares, *run, view); });
        goToPlace(step, step.line, session, pages);
    }
    return sheet;
}

} // namespace gg
