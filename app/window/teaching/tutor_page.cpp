// What the tutor says at each point of a step.
#include "app/window/teaching/tutor.h"
#include "core/analysis/narration.h"

namespace gg {
namespace {

bool holds(const LessonNumbers& numbers, const Statement& statement) {
    try {
        return numbers.bearOut(statement.claim);
    } catch (const Refusal&) {
        return false;
    }
}

QString sourceOfNumbers(const Trace& trace) {
    return trace.origin == Origin::Measured ? qi18n("{}.", provenanceText(trace))
                                            : qi18n("{}: times are modelled.", provenanceText(trace));
}

} // namespace

LessonPage Tutor::page() {
    LessonPage page;
    if (!step()) return page;
    const LessonStep& own = *step();
    const SharedTrace now = current();
    const LessonPage::Action again{qi18n("Start the step again"), [this] { open(*lesson_, stepIndex_); }};
    if (stepIndex_ == 0 && !hasPredicted_ && !lesson_->misconception.empty())
        page.misconception = qi18n("A common belief: “{}”", lesson_->misconception);

    if (!before_) {
        if (own.runsProgram && session_.engine.task() != Task::RunningProgram) {
            page.text = qi18n("This step is a whole program, which you can read on the Code page. Running it runs its "
                              "`main()` on this computer.");
            page.actions = {{qi18n("Run the program"), [this] {
                                 if (session_.devices.gpus() && start(step()->before, session_.devices.current()))
                                     runProgram();
                             }}};
            if (hasRecording()) page.actions.push_back({qi18n("See it recorded"), [this] { showRecording(); }});
        } else if (awaitsDevices_ || (isStarted_ && session_.engine.isBusy()) || (now && own.before.isShownBy(*now))) {
            page.text = qi18n("Running…");
        } else {
            page.text = qt(lesson_->launch.lesson.summary);
            page.actions = {{qi18n("Start the step"), again.run}};
        }
        return page;
    }

    const LessonNumbers& start = numbersBefore_;
    page.question = qt(start.fillAsFarAsKnown(own.question));
    if (!hasPredicted_) {
        page.text = qt(start.fillAsFarAsKnown(own.text));
        for (const std::string& choice : own.choices) page.choices << qt(start.fillAsFarAsKnown(choice));
        const bool hasMoved = now && !own.before.isShownBy(*now);
        page.remark =
            !hasMoved ? sourceOfNumbers(*before_) : qi18n("The launch has changed since these numbers were taken.");
        if (hasMoved) page.actions = {again};
        return page;
    }

    const auto choiceText = [&](int choice) { return start.fillAsFarAsKnown(own.choices[choice]); };
    if (choice_) page.prediction = qi18n("You predict: {}", choiceText(*choice_));
    if (!after_) {
        page.instruction = qt(start.fillAsFarAsKnown(own.instruction));
        if (session_.engine.task() == Task::RunningProgram) page.remark = qi18n("Running…");
        page.actions = {{qi18n("Do it for me"), [this] { makeChange(); }}};
        return page;
    }

    fillAnswer(page);
    if (page.answer.isEmpty()) return page;
    page.wasRight = choice_.value_or(own.right) == own.right;
    page.prediction = *page.wasRight
                          ? "✓ " + qt(choiceText(own.right))
                          : qi18n("You predicted: {}\nThe answer: {}", choiceText(*choice_), choiceText(own.right));
    return page;
}

/// An answer is given only where the runs bear it out.
void Tutor::fillAnswer(LessonPage& page) {
    const LessonStep& own = *step();
    const LessonNumbers& numbers = numbersAfter_;
    const bool isMeasured = after_->origin == Origin::Measured;
    const bool isShown = holds(numbers, own.answer);
    const bool isAllShown = isShown && (!own.measured || (isMeasured && holds(numbers, *own.measured)));
    if (isShown) page.answer = qt(numbers.fillAsFarAsKnown(own.answer.text));
    if (isAllShown && own.measured) page.answer += ' ' + qt(numbers.fillAsFarAsKnown(own.measured->text));

    page.remark = sourceOfNumbers(*after_);
    if (!isShown)
        page.remark =
            qi18n("On this device it comes out otherwise than the lesson expects. The Compare page shows how.");
    else if (!isAllShown && !isMeasured)
        page.remark += ' ' + qi18n("Only a GPU shows the rest.");
    else if (own.needsGpu && isRecorded_)
        page.remark = qi18n("The simulator does not model this, so these runs are recordings.") + ' ' + page.remark;
    if (current() != after_) page.remark += ' ' + qi18n("The launch has changed since.");

    const bool isLastStep = stepIndex_ + 1 == std::ssize(lesson_->steps);
    const Lesson* listed = course_.find(lesson_->id());
    if (!isLastStep || (listed && listed != &course_.lessons.back()))
        page.actions.push_back({isLastStep ? qi18n("Next lesson") : qi18n("Next step"), [this] { turn(1); }});
    if (hasRecording() && !isRecorded_ && (!isAllShown || !isMeasured))
        page.actions.insert(isAllShown ? page.actions.end() : page.actions.begin(),
                            {qi18n("See it measured"), [this] { showRecording(); }});
}

} // namespace gg
