#include "core/base/json.h"
#include "core/device/presets.h"
#include "core/launch_file/launch_file.h"
#include "core/lesson/rehearsal.h"
#include "core/report/report.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

Path released(const std::string& name) { return fixture("formats/first-release") / name; }

/// A later release may add fields to an object, and notes after the others to say why such a field is absent. But every
/// field and every element of a list must stay as it was.
void checkStillHolds(const Json& now, const Json& then, const std::string& place) {
    CAPTURE(place);
    if (then.is_object()) {
        for (const auto& [key, value] : then.items()) {
            CAPTURE(key);
            REQUIRE(now.contains(key));
            checkStillHolds(now.at(key), value, fmt::format("{}.{}", place, key));
        }
    } else if (then.is_array()) {
        REQUIRE(now.is_array());
        REQUIRE((place.ends_with(".notes") ? now.size() >= then.size() : now.size() == then.size()));
        for (std::size_t k = 0; k < then.size(); ++k) checkStillHolds(now[k], then[k], fmt::format("{}[{}]", place, k));
    } else if (place.ends_with("modelledCaches.l2HitRate") || place.ends_with("modelledCaches.dramBytes")) {
        CHECK(now.is_number()); // A trace does not hold these. The model of L2 gives them, and it has been corrected.
    } else {
        CHECK(now.dump() == then.dump());
    }
}

TEST_CASE("A released trace gives every field and value that its release reported, also once saved again") {
    const TempFolder folder;
    for (const std::string name : {"launch", "measured", "program"}) {
        const Trace trace = openTrace(released(name + ".ggtrace"));
        const std::string reported = report::of(trace, report::Format::Json);
        checkStillHolds(Json::parse(reported), Json::parse(readFile(released(name + ".json"))), name);
        saveTrace(trace, folder / "again.ggtrace");
        CHECK(report::of(openTrace(folder / "again.ggtrace"), report::Format::Json) == reported);
    }
}

TEST_CASE("A released launch file opens whole, and runs as it did") {
    const LaunchSpec spec = readLaunchFile(released("launch.toml"));
    const Trace then = openTrace(released("launch.ggtrace"));
    const Launch now = Runner().run(spec, {then.device.id, {.detail = DetailOptions()}}).trace.launch();
    CHECK(spec.source.text == then.spec.source.text);
    CHECK(now.shape == Shape{{4}, {64}});
    CHECK(now.shape == then.launch().shape);
    CHECK((now.detail.value().buffers == then.launch().detail.value().buffers));
}

TEST_CASE("A released lesson opens whole") {
    const Lesson lesson = readLesson(released("lesson.toml"));
    CHECK(lesson.launch.lesson.title == "Coalescing");
    CHECK(lesson.launch.source.name == "strided.cu");
    CHECK(lesson.launch.variables.size() == 3);
    CHECK(lesson.launch.expected.at(0).value == "(i * STRIDE + OFFSET) % 1000");
    REQUIRE(lesson.steps.size() == 3);
    CHECK(lesson.steps[0].right == 2);
    CHECK(lesson.steps[0].after.spec.variable("STRIDE")->value == "8");
    CHECK(lesson.steps[1].answer.claim == "sectorsPerLoad == 5 && time < 1.3 * before.time");
    CHECK(lesson.steps[2].before.spec.source.name == "particles.cu");
    CHECK(lesson.steps[2].after.spec.kernel == "structureOfArrays");
    for (const LessonStep& step : lesson.steps) CHECK((step.view == "coalescing" && step.line > 1));
}

TEST_CASE("Every kind of finding keeps its name in a trace, and an unknown kind is refused by name") {
    const TempFolder folder;
    const Path file = folder / "t.ggtrace";
    Trace trace = madeUpTrace({{2}, {32}});
    const std::vector<std::string> names{"out-of-bounds",     "misaligned",  "assert",
                                         "deadlock",          "timeout",     "crash",
                                         "shared-race",       "global-race", "uninitialized-shared",
                                         "divergent-barrier", "uncoalesced", "bank-conflict",
                                         "divergence",        "tail",        "low-occupancy"};
    for (std::size_t k = 0; k < names.size(); ++k) trace.launch().findings.push_back({static_cast<FindingKind>(k)});
    saveTrace(trace, file);
    CHECK((openTrace(file).launch().findings == trace.launch().findings));

    auto sections = unpackSections(readFile(file));
    std::string& outline = sections.at(0).bytes;
    const Json saved = Json::parse(outline)["operations"][0]["launch"]["findings"];
    for (std::size_t k = 0; k < names.size(); ++k) CHECK(saved.at(k).at("kind") == names[k]);

    outline.replace(outline.find("low-occupancy"), 3, "odd");
    writeFile(file, packSections(sections));
    CHECK_THROWS_WITH(openTrace(file), has("t.ggtrace") && has("no finding of the kind 'odd-occupancy'"));
}

} // namespace
} // namespace gg::test
