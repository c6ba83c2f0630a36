#include "app/page/lesson_page.h"

#include "app/page/launch_views.h"
#include "app/page/slider_runs.h"
#include "core/lesson/course.h"
#include "core/lesson/glossary.h"

namespace gg::page {
namespace {

/// The terms that these texts use, under each of their forms.
Json termsIn(const QString& texts) {
    Json terms = Json::object();
    for (const Path& folder : lessonFolders()) {
        if (!exists(folder / glossaryName)) continue;
        for (Term& term : readGlossary(folder / glossaryName)) {
            term.forms.push_back(term.name);
            for (const std::string& form : term.forms)
                if (!form.empty() && texts.contains(qt(form), Qt::CaseInsensitive))
                    terms[qt(form).toLower().toStdString()] = term.name + ": " + term.meaning;
        }
    }
    return terms;
}

/// Puts one step on a page.
class StepExhibits {
public:
    /// `effort` is for the whole step.
    StepExhibits(const LessonStep& step, const PlayedStep& played, double effort, PageBuilder& builder, Runner& runner,
                 Stepper& stepper)
        : step_(step), played_(played), effort_(effort), builder_(builder), runner_(runner), stepper_(stepper) {}

    Json json() {
        const auto filled = [&](const std::string& text) { return played_.numbers.fillAsFarAsKnown(text); };
        Json choices = Json::array();
        for (const std::string& choice : step_.choices) {
            const std::string text = filled(choice);
            choices.push_back(
                {{"text", text},
                 {"prediction", i18n("You predict: {}", text)},
                 {"verdict", std::ssize(choices) == step_.right ? "✓ " + text
                                                                : i18n("You predicted: {}\nThe answer: {}", text,
                                                                       filled(step_.choices[step_.right]))}});
        }
        Json json{{"text", filled(step_.text)},
                  {"question", filled(step_.question)},
                  {"choices", choices},
                  {"right", step_.right},
                  {"answer", played_.answer.text},
                  {"remark", remark()},
                  {"plays", step_.plays},
                  {"sliders", Json::array()}};
        json.update(exhibits());
        // A page has no editor, and no menu of kernels or devices.
        json["instruction"] = json["settingBefore"] != json["settingAfter"]
                                  ? filled(step_.instruction)
                                  : i18n("In Gridglass you would do this yourself: {}", filled(step_.instruction));
        return json;
    }

private:
    std::string remark() const {
        if (!played_.remark.empty()) return played_.remark;
        if (played_.isRecorded) return translated("This is a recording, which Gridglass brings along.");
        const bool isMeasured = played_.after.value().origin == Origin::Measured;
        return played_.answer.isWhole || isMeasured ? "" : translated("Only a GPU shows the rest.");
    }

    /// Lists an exhibit for each setting of the sliders, before the change and after it.
    Json exhibits() {
        if (!played_.before || !played_.after) {
            const auto unrun = [&](const Setup& setup) {
                return Json::array({builder_.addRefusal(played_.remark, setup.spec.source, linesOfLesson(setup.spec))});
            };
            return {{"before", unrun(step_.before)},
                    {"after", unrun(step_.after)},
                    {"settingBefore", 0},
                    {"settingAfter", 0}};
        }
        const int asked = add(StepPhase::Question, *played_.before, 0.3, false);
        const int answered = add(StepPhase::Answer, *played_.after, 0.4, true);
        if (played_.before->program || (played_.isRecorded && step_.before.device.empty()) || step_.leavesDevice())
            return {{"before", Json::array({asked})},
                    {"after", Json::array({answered})},
                    {"settingBefore", 0},
                    {"settingAfter", 0}};

        const SliderRuns runs(step_, *played_.before, *played_.after);
        Json sliders = Json::array();
        for (const Slider& slider : runs.sliders) sliders.push_back({{"label", slider.label}, {"stops", slider.stops}});
        const bool slidersDoIt = runs.settingAfter != runs.settingBefore &&
                                 runs.moved(step_.before, runs.settingAfter).isShownBy(*played_.after);
        const auto family = [&](const Setup& setup, StepPhase phase, std::map<std::size_t, int> known) {
            const double effort = (slidersDoIt ? 0.3 : 0.15) / static_cast<double>(runs.count());
            Json numbers = Json::array();
            for (std::size_t setting = 0; setting < runs.count(); ++setting)
                numbers.push_back(known.contains(setting) ? known[setting]
                                                          : addMoved(runs.moved(setup, setting), phase, effort));
            return numbers;
        };
        std::map<std::size_t, int> known{{runs.settingBefore, asked}};
        if (slidersDoIt) known[runs.settingAfter] = answered;
        const Json before = family(step_.before, StepPhase::Question, known);
        return {
            {"sliders", sliders},
            {"before", before},
            {"after", slidersDoIt ? before : family(step_.after, StepPhase::Question, {{runs.settingAfter, answered}})},
            {"settingBefore", runs.settingBefore},
            {"settingAfter", runs.settingAfter}};
    }

    int addMoved(const Setup& setup, StepPhase phase, double effort) {
        try {
            return add(phase, runSetup(runner_, step_, setup, played_.before.value().device.id), effort, false);
        } catch (const Refusal& refusal) {
            return builder_.addRefusal(i18n("This launch does not run: {}", refusal.what()), setup.spec.source,
                                       linesOfLesson(setup.spec));
        }
    }

    /// With `hasMore`, the schedule and the values stand beside the step's own figure.
    int add(StepPhase phase, const Trace& trace, double effort, bool hasMore) {
        const Sight sight = sightOfPhase(step_, phase, trace, played_.before.value(), stepper_);
        if (const auto* program = std::get_if<ProgramSight>(&sight)) return addProgram(*program, trace);
        const auto* ofRun = std::get_if<RunSight>(&sight);
        LaunchViews more(ofRun ? ofRun->run->trace : trace, std::nullopt, Colouring::Wave, stepper_);
        Exhibit& exhibit = more.exhibit;
        exhibit.effort = effort * effort_;
        exhibit.lines = linesOfLesson(trace.spec);
        if (hasMore && !step_.sweep.empty() && !played_.isRecorded) addSweep(trace, exhibit);
        exhibit.views.push_back(
            {ofRun ? storyboardOf(*ofRun, stepper_) : storyboardOf(std::get<ValuesSight>(sight), trace.spec)});
        if (ofRun) exhibit.block = ofRun->view.selection.block;
        if (ofRun && ofRun->earlier)
            exhibit.views.push_back({storyboardOf({ofRun->run, ofRun->kind, ofRun->view}, stepper_), 0.2});
        for (const char* id : {"schedule", figures::stepPage})
            if (hasMore && exhibit.views[0].board.id != id) more.add(id, 0.2);
        return builder_.add(exhibit);
    }

    void addSweep(const Trace& trace, Exhibit& exhibit) {
        const auto sweep = std::make_shared<Sweep>(trace.spec, step_.sweep);
        for (const Number& value : sweep->values)
            sweep->points.push_back(sweep->run(runner_, value, {trace.device.id}, Sweep::usualRepeats));
        if (sweep->anyTrace()) exhibit.views.push_back({storyboardOf(sweep)});
    }

    /// Both runs are on one scale of time, so that a faster one looks shorter.
    int addProgram(ProgramSight sight, const Trace& trace) {
        const ProgramTimeline then(played_.before.value());
        const ProgramTimeline& now = *sight.timeline;
        sight.view.frame(now.workStartNs, std::max(now.workEndNs, now.workStartNs + then.workEndNs - then.workStartNs));
        return builder_.add({.trace = trace, .views = {{storyboardOf(sight)}}});
    }

    const LessonStep& step_;
    const PlayedStep& played_;
    double effort_;
    PageBuilder& builder_;
    Runner& runner_;
    Stepper& stepper_;
};

} // namespace

LessonPage lessonPage(const Lesson& lesson, PlayOptions options, const Theme& theme, Runner& runner,
                      const std::function<void(int)>& onStep) {
    constexpr QSize wideSize(840, 620);
    constexpr double lessonEffort = 9;
    if (lesson.steps.empty()) throw Refusal("{} has no steps to make a page of", lesson.id());
    options.wantsAnswer = true;
    PageBuilder builder(theme, wideSize);
    Stepper stepper(runner.kernels);
    LessonPage result;
    Json steps = Json::array();
    const double effort = lessonEffort / static_cast<double>(lesson.steps.size());
    for (int number = 0; const LessonStep& step : lesson.steps) {
        if (onStep) onStep(number);
        ++number;
        const PlayedStep played = play(step, options, runner);
        if (!played.remark.empty()) result.gaps.push_back(i18n("Step {}: {}", number, played.remark));
        steps.push_back(StepExhibits(step, played, effort, builder, runner, stepper).json());
        steps.back()["place"] = i18n("step {} of {}", number, lesson.steps.size());
    }
    const std::string belief = lesson.misconception.empty() ? "" : i18n("A common belief: “{}”", lesson.misconception);
    result.page = builder.finish(
        lesson.launch.lesson.title,
        {{"lesson", {{"misconception", belief}, {"steps", steps}, {"terms", termsIn(qt(jsonText(steps)))}}}});
    return result;
}

} // namespace gg::page
