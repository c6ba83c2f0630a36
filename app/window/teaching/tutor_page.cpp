// What the tutor says at each point of a step.
#include "app/window/teaching/tutor.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"
#include "core/lesson/answer.h"

namespace gg {
namespace {

QString sourceOfNumbers(const Trace& trace) {
    if (trace.device.isToy()) return {}; // The box at the top and the figure say that it is made up.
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
            page.text = qi18n("This step is a whole program, which you can read below. Running it runs its "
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
        // It names what the edit needs.
        if (own.takesAnyEdit) page.text = qt(start.fillAsFarAsKnown(own.text));
        page.instruction = qt(start.fillAsFarAsKnown(own.instruction));
        if (session_.engine.task() == Task::RunningProgram) page.remark = qi18n("Running…");
        page.actions = {{qi18n("Do it for me"), [this] { makeChange(); }}};
        const std::string edited = withoutBlanks(session_.document.spec().source.text);
        if (own.runsProgram && session_.document.hasEdits())
            page.actions.insert(page.actions.begin(), {qi18n("Run the program"), [this] { runProgram(); }});
        if (now && withoutBlanks(now->spec.source.text) == edited &&
            edited != withoutBlanks(own.before.spec.source.text))
            page.remark = qi18n("Your code runs, but it is not yet what this step is waiting for.");
        else if (now && !now->program && !own.before.hasLaunchOf(*now) && !own.after.hasLaunchOf(*now))
            page.remark = qi18n("This is not yet the value that the step is waiting for.");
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
    const bool isMeasured = after_->origin == Origin::Measured;
    const LessonAnswer answer(own, numbersAfter_, after_->origin);
    page.answer = qt(answer.text);

    page.remark = sourceOfNumbers(*after_);
    if (!answer.holds)
        page.remark = qi18n("On this device it comes out otherwise than the lesson expects. The Compare page, under "
                            "Explore, shows how.");
    else if (!answer.isWhole && !isMeasured)
        page.remark += ' ' + qi18n("Only a GPU shows the rest.");
    else if (own.leavesDevice() && isRecorded_)
        page.remark += ' ' + qi18n("This is a recording, which Gridglass brings along.");
    else if (own.needsGpu && isRecorded_)
        page.remark = qi18n("The simulator does not model this, so these runs are recordings.") + ' ' + page.remark;
    if (current() != after_) page.remark += ' ' + qi18n("This answer is about the run before your last change.");
    page.remark = page.remark.trimmed();

    const bool isLastStep = stepIndex_ + 1 == std::ssize(lesson_->steps);
    const Lesson* listed = course_.find(lesson_->id());
    if (!isLastStep || (listed && listed != &course_.lessons.back()))
        page.actions.push_back({isLastStep ? qi18n("Next lesson") : qi18n("Next step"), [this] { turn(1); }});
    if (hasRecording() && !isRecorded_ && (!answer.isWhole || !isMeasured))
        page.actions.insert(answer.isWhole ? page.actions.end() : page.actions.begin(),
                            {qi18n("See it measured"), [this] { showRecording(); }});
}

} // namespace gg
