// The window's model and its figures, with no widget: these tests get no QApplication, so making one would abort.
#include "app/render/sheet_file.h"
#include "app/window/model/session.h"
#include "core/lesson/course.h"
#include "tests/support/catch.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"

#include <QTest>

#include <semaphore>

namespace gg::test {
namespace {

void settle(const Session& session) {
    REQUIRE(QTest::qWaitFor([&] { return session.devices.gpus() && !session.engine.isBusy(); }, 60'000));
}

TEST_CASE("A launch runs, and every figure is drawn and exported, without a widget", "[model]") {
    Session session({"sim:t4", {.detail = DetailOptions()}});
    session.runs.open(openSource("lesson:vector-add"));
    settle(session);
    REQUIRE(session.document.results().state == Results::State::Live);
    const TempFolder folder;
    for (const FigureKind* kind : figures::all) {
        CAPTURE(kind->id);
        const Sheet sheet = runSheet(session.runs.current(), kind, session.view.state());
        saveSheet(sheet, {.size = sheet.size}, folder / "figure.svg");
        CHECK_THAT(readFile(folder / "figure.svg"), has("vectorAdd"));
        CHECK(!allText(drawn(*kind, *session.runs.current(), session.view.state())).empty());
    }
}

TEST_CASE("A run that ends after another file was opened is not shown", "[model]") {
    std::counting_semaphore<> hasStarted(0);
    std::counting_semaphore<> mayEnd(0);
    const auto slowRun = [&](const LaunchSpec& spec, const RunOptions&, const std::stop_token&) {
        hasStarted.release();
        mayEnd.acquire();
        return madeUpTrace(evaluate(spec).shape);
    };
    Session session({"sim:t4"}, Backend{[] { return Runner::Gpus(); }, slowRun});
    session.runs.open(openSource("lesson:vector-add"));
    CHECK(QTest::qWaitFor([&] { return hasStarted.try_acquire(); }, 60'000));

    session.runs.open({.source = {"broken.cu", "oops"}});
    mayEnd.release();
    settle(session);
    CHECK(session.document.results().state == Results::State::Asked);
    CHECK(!session.runs.current());
    CHECK(session.engine.problem().contains("broken.cu does not compile"));
}

TEST_CASE("Choosing another kernel drops the results of the one before", "[model]") {
    Session session({"sim:t4"});
    session.runs.open(
        {.source = {"two.cu", "__global__ void good() {}\n__global__ void bad() { __trap(); }"}, .kernel = "good"});
    settle(session);
    session.sweeper.start("block.x=32");
    REQUIRE(session.runs.current());
    session.document.chooseKernel("bad");
    settle(session);
    CHECK(!session.engine.problem().isEmpty());
    CHECK((!session.runs.current() && !session.sweeper.sweep()));
}

} // namespace
} // namespace gg::test
