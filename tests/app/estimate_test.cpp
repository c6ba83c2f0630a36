// The first picture of a slow launch on the simulator.
#include "app/window/widgets/card.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QAction>
#include <QSpinBox>

#include <semaphore>

namespace gg::test {
namespace {

/// Stands in for a simulator, whose whole runs end when the test lets them.
struct HeldSimulator {
    Trace run(const LaunchSpec& spec, const RunOptions& options) {
        const bool isSample = options.record.sampleBlocks > 0;
        if (isSample) ++samples;
        if (isSample && refusesSamples) throw Refusal("no sample");
        if (!isSample) std::this_thread::sleep_for(std::chrono::milliseconds(60));
        if (!isSample && isHeld) mayEnd.acquire();
        Trace trace = madeUpTrace(evaluate(spec).shape);
        trace.spec = spec;
        trace.launch().sampledBlocks = options.record.sampleBlocks;
        return trace;
    }

    std::atomic<bool> isHeld = false, refusesSamples = false;
    std::atomic<int> samples = 0;
    std::counting_semaphore<> mayEnd{0};
};

struct SlowWindow : HeldSimulator, WindowDriver {
    SlowWindow()
        : WindowDriver({"sim:h100"}, Backend{[] { return Runner::Gpus(); },
                                             [this](const LaunchSpec& spec, const RunOptions& options,
                                                    const std::stop_token&) { return run(spec, options); }}) {
        open("lesson:matrix-add");
        isHeld = true;
    }
    ~SlowWindow() { mayEnd.release(10); }

    void enter(const QString& field, int value) const { fieldOf(field).findChild<QSpinBox*>()->setValue(value); }
    const Run& drawnIn(const QString& figure) const { return find<FigureView>(figure).scene().run; }
    std::string gridNote() const {
        QWidget& card = *find("grid").parentWidget();
        card.grab();
        for (QWidget* child : card.findChildren<QWidget*>())
            if (dynamic_cast<HeaderNote*>(child)) return child->accessibleName().toStdString();
        return {};
    }
};

TEST_CASE_METHOD(SlowWindow, "A slow launch is first drawn as an estimate, which only the figures know", "[window]") {
    const auto exact = session.runs.current();
    CHECK(samples == 0);
    enter("Block x", 32);
    REQUIRE(eventually([&] { return drawnIn("grid").launch.shape.block.x == 32; }));
    CHECK(gridNote().starts_with("estimate"));
    CHECK(drawnIn("timeline").launch.sampledBlocks > 0);
    CHECK(&drawnIn("hierarchy") == exact.get());
    CHECK(session.runs.current() == exact); // This is what exports, files and lessons take.
    CHECK(text("Warning").empty());

    const bool isCancelled = GENERATE(false, true);
    if (isCancelled) {
        session.engine.cancel();
    } else {
        action("Copy the window").trigger();
        CHECK(&drawnIn("grid") == exact.get());
    }
    mayEnd.release();
    settle();
    CHECK(!gridNote().starts_with("estimate"));
    CHECK(&drawnIn("grid") == session.runs.current().get());
    CHECK(drawnIn("grid").launch.sampledBlocks == 0);
    CHECK(drawnIn("grid").launch.shape.block.x == (isCancelled ? 16 : 32));
}

TEST_CASE_METHOD(SlowWindow, "A quick launch and a page of counts get no estimate, and a failed one is no problem",
                 "[window]") {
    isHeld = false;
    press(QKeySequence("Ctrl+4"));
    type("Block x", "32");
    CHECK(samples == 0);

    press(QKeySequence("Ctrl+2"));
    refusesSamples = true;
    type("Block x", "8");
    CHECK(samples == 1);
    CHECK(session.engine.problem().isEmpty());
    CHECK(drawnIn("grid").launch.shape.block.x == 8);

    session.document.results().secondsPerWork /= 1000;
    type("Block x", "16");
    CHECK(samples == 1);
}

} // namespace
} // namespace gg::test
