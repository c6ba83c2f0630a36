#include "core/lesson/rehearsal.h"
#include "core/run/sweep.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {

TEST_CASE("Every step of the course shows what it claims, and computes what it should", "[lessons][large]") {
    Runner runner;
    if (!runner.device(deviceUnderTest()).isPreset()) runner.measure(deviceUnderTest());
    for (const Lesson& lesson : builtInCourse().lessons) {
        for (const LessonStep& step : lesson.steps) {
            CAPTURE(lesson.id(), step.question);
            const Trace before = runSetup(runner, step, step.before, deviceUnderTest());
            const Trace after = runSetup(runner, step, step.after, deviceUnderTest());
            const auto [text, failures] = rehearse(step, before, after);
            CAPTURE(text);
            CHECK(join(failures).empty());
            CHECK((step.before.isShownBy(before) && step.after.isShownBy(after)));
            for (const Launch* launch : after.all<Launch>()) CHECK(launch->sourceNote.empty());
            // A step whose result is wrong on purpose says so in its claim.
            if (step.runsProgram || step.answer.claim.find("wrong") != std::string::npos) continue;
            for (const Trace* trace : {&before, &after}) {
                CHECK(trace->launch().verdicts.size() == lesson.launch.expected.size());
                for (const Verdict& verdict : trace->launch().verdicts) CHECK(verdict.wrong == 0);
            }
        }
    }
}

TEST_CASE("A sweep's point is its median run, and a refused or faulting value costs only itself") {
    Runner runner;
    const Sweep sweep(awkward("bounded", "64", "32", {"i32[64*block.x]:0"}), "block.x=64,2048");
    const RunOptions options{deviceUnderTest(), {.detail = DetailOptions()}};
    const Sweep::Point point = sweep.run(runner, sweep.values[0], options, 5);
    CHECK(point.timesNs.size() == (point.trace.value().origin == Origin::Measured ? 5 : 1));
    CHECK(point.trace->launch().durationNs() == point.timesNs[point.timesNs.size() / 2]);
    CHECK(findFact(point.facts, "globalStoreRequests")->value == 128);
    CHECK_THAT(sweep.run(runner, sweep.values[1], options, 5).problem, has("1,024"));

    const Sweep wild(awkward("wildStore", "1", "1", {"i32[1]:0", "AT"}), "AT=1<<40,0");
    CHECK(wild.run(runner, wild.values[0], options, 2).trace.value().launch().fault());
    CHECK(wild.run(runner, wild.values[1], options, 2).problem.empty());
}

} // namespace gg::test
