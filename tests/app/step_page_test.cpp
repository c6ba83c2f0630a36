#include "app/window/widgets/step_figure_view.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QLineEdit>
#include <QSettings>

namespace gg::test {
namespace {

struct StepWindow : WindowDriver {
    StepWindow() : WindowDriver({"", {.detail = DetailOptions()}}) {}
    ~StepWindow() { QSettings().clear(); }

    void run(const std::string& kernel, std::string_view grid, std::string_view block,
             const std::vector<std::string>& arguments, const std::vector<Expectation>& expected = {}) {
        LaunchSpec spec = specOf("kernels/planted.cu", kernel, grid, block, arguments);
        spec.expected = expected;
        session.runs.open(spec);
        settle();
    }
    void awaitSteps() const {
        REQUIRE(eventually([&] { return session.stepping.current() && !session.stepping.isBusy(); }));
        QTest::qWait(20);
    }
    std::string figure(const QString& id) const { return allText(find<StepFigureView>(id).drawList()); }

    /// Clicks on the last piece of the figure's text that holds these words.
    void clickOn(const QString& id, const QString& words) const {
        auto& view = find<StepFigureView>(id);
        std::optional<QPointF> place;
        for (const auto& layer : view.drawList().layers)
            for (const auto& mark : layer.marks)
                if (const auto* text = std::get_if<Text>(&mark); text && text->text.contains(words))
                    place = text->box.center();
        REQUIRE(place);
        QTest::mouseClick(&view, Qt::LeftButton, {}, place->toPoint());
    }
};

} // namespace

TEST_CASE_METHOD(StepWindow, "Keys step forwards and back, and a condition stops at its thread", "[window]") {
    run("scan", "1", "32", {"i32[32]:i+1", "i32[32]:0"});
    press(QKeySequence("Ctrl+1"));
    awaitSteps();
    const auto page = [&] { return figure("code") + figure("variables") + figure("history"); };
    std::vector<std::string> pages;
    for (int step = 0; step < 7; ++step) {
        pages.push_back(page());
        press(QKeySequence("."));
    }
    CHECK_THAT(figure("code"), has("s[0]: 1 → 1"));
    for (; !pages.empty(); pages.pop_back()) {
        press(QKeySequence(","));
        CHECK(page() == pages.back());
    }

    clickOn("code", "s[t] += left");
    QTest::keyClicks(&find("Condition"), "threadIdx.x == 5 && lefty > 6\r");
    CHECK_THAT(text("About this block"), has("lefty"));
    find<QLineEdit>("Condition").clear();
    QTest::keyClicks(&find("Condition"), "threadIdx.x == 5 && left > 6\r");
    REQUIRE(eventually([&] { return session.view.state().step.thread == 5; }));
    CHECK_THAT(figure("code"), has("left = 7") && has("d = 2"));
}

TEST_CASE_METHOD(StepWindow,
                 "A click on a wrong result shows the inputs that only the reference used, and links lead on",
                 "[window]") {
    run("reduce", "8", "64", {"i32[512]:i", "i32[8]:0"}, {{"sums", "reference(plainReduce)"}});
    QTest::mouseClick(&find("Verdict"), Qt::LeftButton);
    awaitSteps();
    CHECK_THAT(figure("origin"), has("sums[0] is 992, and should be 2016") && has("in[1, 3, … 63]"));
    clickOn("origin", "partial[0] = 992");
    CHECK_THAT(figure("origin"), has("line 34, pass 5") && has("partial[2] = 512"));
    clickOn("origin", "Back");
    CHECK_THAT(figure("origin"), has("should be 2016"));
}

TEST_CASE_METHOD(StepWindow,
                 "An origin gives the built-in variables of its line, and skips passes that changed nothing",
                 "[window]") {
    run("add", "8", "128", {"f32[1000]:i", "f32[1000]:1", "f32[1000]:0", "1000"}, {{"c", "a[i] + b[i]"}});
    QTest::mouseClick(&find("Verdict"), Qt::LeftButton);
    awaitSteps();
    CHECK_THAT(figure("origin"), has("No thread of any block writes it"));
    clickOn("code", "i = 56");
    CHECK_THAT(figure("origin"), has("blockIdx.x = 7") && has("gridDim.x = 8"));

    run("rowMaximum", "1", "4", {"f32[16]:-1-i", "f32[4]:0", "4"}, {{"out", "in[4*i]"}});
    QTest::mouseClick(&find("Verdict"), Qt::LeftButton);
    awaitSteps();
    clickOn("origin", "best = 0");
    CHECK_THAT(figure("origin"), has("unchanged since line 101"));
}

TEST_CASE_METHOD(StepWindow, "A trace from the window replays the block that was looked at", "[window]") {
    run("stencil", "4", "32", {"i32[128]:i", "i32[128]:0", "128"});
    press(QKeySequence("Ctrl+1"));
    session.view.change([](ViewState& view) { view.step.block = 2; });
    awaitSteps();
    const TempFolder folder;
    saveTrace(session.runs.current()->trace, folder / "t.ggtrace");
    CHECK(openTrace(folder / "t.ggtrace").launch().steps.find(2));
}

TEST_CASE_METHOD(StepWindow, "The step figures draw at any size, with any value picked", "[window]") {
    run("multiply", "2,2", "16,16", {"f32[1024]:random", "f32[1024]:random", "f32[1024]:0", "32"},
        {{"c", "reference(plainMultiply)"}});
    QTest::mouseClick(&find("Verdict"), Qt::LeftButton);
    awaitSteps();
    const auto stepped = session.stepping.current();
    CHECK_THAT(figure("arrays"), has("tileOfA") && has("only the reference used"));
    for (const StepFigureKind* kind : figures::ofSteps) {
        for (const QSizeF size : {QSizeF(0, 0), QSizeF(30, 700), QSizeF(700, 30), QSizeF(3000, 2000)}) {
            CAPTURE(kind->id, size.width());
            const DrawList list = kind->draw({*stepped, session.view.state().step, Theme::dark(), size});
            CHECK((size.width() < 3000 || !allText(list).empty()));
        }
    }
}

} // namespace gg::test
