#include "app/handout/handout.h"

#include "app/handout/paper.h"
#include "app/handout/sight.h"
#include "core/base/error.h"

namespace gg {
namespace {

void writeStep(Paper& paper, const LessonStep& step, const PlayedStep& played, bool wantsAnswer, Stepper& stepper) {
    const Theme& theme = Theme::light();
    const TextStyle body{theme.ink, 13}, strong{theme.ink, 13, true}, aside{theme.muted, 12};
    const auto filled = [&](const std::string& text) { return qt(played.numbers.fillAsFarAsKnown(text)); };
    const auto draw = [&](StepPhase phase, const Trace& trace) {
        paper.draw(sheetOf(sightOfPhase(step, phase, trace, played.before.value(), stepper), trace));
    };
    paper.write(filled(step.text), body);
    const auto [first, last] = linesOfLesson(step.before.spec);
    paper.writeCode(linesOf(step.before.spec.source.text).mid(first - 1, last - first + 1), first);
    if (played.before) draw(StepPhase::Question, *played.before);

    paper.need(50 + 24 * static_cast<double>(step.choices.size()));
    paper.write(filled(step.question), strong);
    for (int number = 0; const std::string& choice : step.choices) {
        const bool isRight = number++ == step.right && played.answer.holds;
        paper.write((isRight ? "☑  " : "☐  ") + filled(choice), isRight ? TextStyle{theme.good, 13, true} : body, 16);
    }
    paper.write(qi18n("Try it in Gridglass: {}", filled(step.instruction)), {theme.accent, 13});
    paper.write(qt(played.remark), aside);
    if (!wantsAnswer) {
        paper.write(qi18n("What did you see, and why?"), aside);
        return paper.rule(4);
    }
    if (!played.after) return;
    paper.need(360);
    paper.write(qi18n("The answer"), strong);
    paper.write(qt(played.answer.text), body);
    draw(StepPhase::Answer, *played.after);
}

} // namespace

Handout makeHandout(const Lesson& lesson, const PlayOptions& options, const std::function<void(int)>& onStep) {
    if (lesson.steps.empty()) throw Refusal("{} has no steps to make a handout of", lesson.id());
    const Theme& theme = Theme::light();
    const LessonText& about = lesson.launch.lesson;
    Paper paper(options.wantsAnswer ? qi18n("{}, with answers", about.title) : qt(about.title));
    paper.write(qt(about.title), {theme.ink, 26, true});
    paper.write(qt(about.summary), {theme.muted, 14});
    if (!lesson.misconception.empty())
        paper.write(qi18n("A common belief: “{}”", lesson.misconception), {theme.caution, 13});

    Handout handout;
    Runner runner;
    Stepper stepper(runner.kernels);
    for (int number = 0; const LessonStep& step : lesson.steps) {
        if (onStep) onStep(number);
        const PlayedStep played = play(step, options, runner);
        if (number++ > 0) options.wantsAnswer ? paper.need(560) : paper.turnPage();
        if (!played.remark.empty()) handout.gaps.push_back(i18n("Step {}: {}", number, played.remark));
        paper.skip(6);
        paper.write(qi18n("Step {} of {}", number, lesson.steps.size()), {theme.ink, 17, true});
        writeStep(paper, step, played, options.wantsAnswer, stepper);
    }
    handout.pdf = paper.finish();
    return handout;
}

} // namespace gg
