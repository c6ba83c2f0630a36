// The Step page in the real window: opening it, stepping either way, and asking where a value came from.
#include "app/figures/steps/step_place.h"
#include "core/base/text.h"
#include "tests/bench/measure.h"
#include "tests/support/fixtures.h"
#include "tests/support/stepped_launch.h"
#include "tests/support/window_driver.h"
#include "tests/support/workers.h"

#include <QtWidgets>

namespace {

using namespace gg;

/// Until the window has drawn the result.
double millisecondsToShow(const std::function<void()>& act) {
    const auto start = std::chrono::steady_clock::now();
    act();
    QApplication::processEvents();
    return test::millisecondsSince(start);
}

void reportStrides(Session& session, const char* where) {
    std::vector<double> times;
    for (const int direction : {1, -1})
        for (int stride = 0; stride < 50; ++stride)
            times.push_back(millisecondsToShow([&] { session.stepPlayer.step(direction); }));
    std::ranges::sort(times);
    fmt::print("  a step either way, {}: median {:.1f} ms, worst {:.1f} ms\n", where, times[times.size() / 2],
               times.back());
}

/// The most that a process has had in memory.
std::int64_t peakBytes(const std::string& process) {
    const std::string status = readFile(Path("/proc") / process / "status");
    return 1024 * std::stoll(status.substr(status.find("VmHWM:") + 6));
}

/// Opens the file, and after a rest the page.
double millisecondsToOpen(test::WindowDriver& driver, LaunchSpec spec, int restMs) {
    Session& session = driver.session;
    spec.source.text += fmt::format("// {}\n", restMs); // Nothing of it has been compiled before.
    driver.press(QKeySequence("Ctrl+2"));
    session.runs.open(spec);
    driver.settle();
    QTest::qWait(restMs);
    return millisecondsToShow([&] {
        driver.press(QKeySequence("Ctrl+1"));
        QEventLoop loop;
        QObject::connect(&session.stepping, &Stepping::changed, &loop, [&] {
            if (!session.stepping.isBusy()) loop.quit();
        });
        loop.exec();
    });
}

void report(test::WindowDriver& driver, const char* title, const LaunchSpec& spec, const std::string& element) {
    Session& session = driver.session;
    const double atOnce = millisecondsToOpen(driver, spec, 0);
    const double afterRest = millisecondsToOpen(driver, spec, 2000);
    if (!session.stepping.current()) throw Refusal("{}", session.stepping.notice());
    const auto block = session.stepping.current()->block;
    const steps::Time length = block->replay.timeline.length();
    fmt::print("{}: {} steps\n  the page opens in {:.0f} ms right after the first picture, and in {:.0f} ms two "
               "seconds later\n",
               title, grouped(length), atOnce, afterRest);

    test::eventually([&] { return session.stepping.current()->outcomes != nullptr; });
    session.view.change([](ViewState& view) { view.step.goTo(steps::Position()); });
    reportStrides(session, "at the start");
    session.view.change([&](ViewState& view) { view.step.goTo(steps::Position{length - 200}); });
    reportStrides(session, "near the end");
    fmt::print("  the origin of {}: {:.0f} ms\n", element, millisecondsToShow([&] {
                   session.view.change([&](ViewState& view) {
                       view.step.goTo(endOf(block->replay));
                       goToPlace(block->replay, {.element = element}, view.step);
                   });
               }));
    session.view.change([&](ViewState& view) { view.step.goTo(steps::Position{length - 200}); });
    reportStrides(session, "with that origin lit");

    std::int64_t workers = 0;
    for (const int worker : test::workers()) workers += peakBytes(std::to_string(worker));
    fmt::print("  at most {} in the window, and {} in its workers\n", bytesText(peakBytes("self")), bytesText(workers));
}

} // namespace

int main(int count, char** words) try {
    const QTemporaryDir settings;
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path().toLocal8Bit());
    const QApplication application(count, words);
    test::WindowDriver driver({"sim:h100"});
    report(driver, "A block of matMulTiled with n = 512",
           test::specOf("reference/kernels.cu", "matMulTiled", "32,32", "16,16",
                        {"f32[512*512]:random", "f32[512*512]:random", "f32[512*512]:0", "512"}),
           "c[0]");
    report(driver, "A long loop in one warp",
           test::specOfText(R"(__global__ void sum(const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < 550000; ++k) {
        sum += in[(k + threadIdx.x) % 256];
    }
    out[threadIdx.x] = sum;
})",
                            "1", "32", {"f32[256]:i%3", "f32[32]:0"}),
           "out[0]");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
