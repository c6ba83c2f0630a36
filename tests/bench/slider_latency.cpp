// From a pointer event on the block slider until the display has the frame that shows the new run, over shapes not yet
// run. With a GPU, Nsight Compute is timed on the same kernel. Usage: bench-slider [DEVICE]
#include "app/render/gl_quads.h"
#include "core/base/numbers.h"
#include "core/base/process.h"
#include "core/toolkit/toolkit.h"
#include "tests/bench/measure.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QTemporaryDir>

#include <chrono>

namespace {

using namespace gg;

/// A window paints and hands its frame to the display within one UpdateRequest.
class FrameCounter : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        const bool isFrame = event->type() == QEvent::UpdateRequest;
        const bool handled = QApplication::notify(receiver, event);
        if (isFrame) ++frames;
        return handled;
    }

    int frames = 0;
    std::vector<double> drawingMs; ///< For each new run, from its arrival to its picture
};

double millisecondsToPicture(FrameCounter& application, Session& session, const std::function<void()>& act) {
    std::optional<int> framesAtRun;
    std::chrono::steady_clock::time_point arrival;
    const QObject listener;
    QObject::connect(&session.runs, &Runs::changed, &listener, [&] {
        framesAtRun = application.frames;
        arrival = std::chrono::steady_clock::now();
    });
    const auto start = std::chrono::steady_clock::now();
    act();
    while (!framesAtRun || application.frames == *framesAtRun) {
        if (!session.engine.problem().isEmpty())
            throw Refusal("nothing ran: {}", session.engine.problem().toStdString());
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    QCursor::pos(); // A round trip to the display, which answers once it has taken the frame.
    application.drawingMs.push_back(test::millisecondsSince(arrival));
    return test::millisecondsSince(start);
}

/// Returns the median.
double dragAndReport(FrameCounter& application, test::WindowDriver& driver, std::string_view page) {
    std::vector<double> times;
    for (const int height : {4, 8, 12, 32}) {
        driver.type("Block x", "1");
        driver.type("Block y", QString::number(height));
        QSlider& slider = driver.slider("Block x");
        QTest::mousePress(&slider, Qt::LeftButton, {}, test::WindowDriver::handleAt(slider, 0));
        // No stop is more than a quarter above the last, so this ends before the limit of 1,024 threads.
        for (int stop = 1; driver.session.runs.current()->launch.shape.block.volume() <= 819; ++stop) {
            times.push_back(millisecondsToPicture(application, driver.session, [&] {
                QTest::mouseMove(&slider, test::WindowDriver::handleAt(slider, stop));
            }));
            QTest::qWait(10);
        }
        QTest::mouseRelease(&slider, Qt::LeftButton, {}, test::WindowDriver::handleAt(slider, slider.value()));
    }
    std::ranges::sort(times);
    fmt::print("slider to {} page, over {} block shapes: median {:.1f} ms, 90th percentile {:.1f} ms, worst {:.1f} ms; "
               "drawing takes {:.1f} ms\n",
               page, times.size(), median(times), times[times.size() * 9 / 10], times.back(),
               median(std::exchange(application.drawingMs, {})));
    return median(times);
}

/// From typing a comment until the display has the frame with the new run.
void typeAndReport(FrameCounter& application, test::WindowDriver& driver) {
    driver.press(QKeySequence("Ctrl+6"));
    std::vector<double> times;
    for (int turn = 0; turn < 15; ++turn) {
        QTest::qWait(200);
        times.push_back(millisecondsToPicture(application, driver.session,
                                              [&] { QTest::keyClicks(&driver.find("Source code"), "/**/"); }));
    }
    fmt::print("typing to picture: median {:.0f} ms, worst {:.0f} ms\n", median(times), std::ranges::max(times));
}

/// Of a program that is already compiled. The first of two turns warms the file cache.
double millisecondsToProfile() {
    const TempFolder folder;
    const auto timed = [](const std::vector<std::string>& command) {
        const auto start = std::chrono::steady_clock::now();
        if (const auto result = runCommand(command); result.exitCode != 0) throw Refusal("{}", result.output);
        return test::millisecondsSince(start);
    };
    timed(
        {toolkitPath("bin/nvcc"), "-arch=native", dataPath("tests/bench/matrix_add_program.cu"), "-o", folder / "add"});
    const std::vector<std::string> profile{toolkitPath("bin/ncu"), "--clock-control=none",
                                           "--section=MemoryWorkloadAnalysis_Tables", folder / "add"};
    timed(profile);
    return timed(profile);
}

} // namespace

int main(int count, char** words) try {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QTemporaryDir settings;
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path().toLocal8Bit());
    FrameCounter application(count, words);
    test::WindowDriver driver({count > 1 ? words[1] : "gpu", {.detail = DetailOptions()}});
    driver.open("lesson:matrix-add");
    QTest::qWait(2000); // A user takes longer than this to reach the slider.
    const DeviceInfo device = driver.session.runs.current()->trace.device;
    fmt::print("{}, drawn with {}: matrix add with N = 1024\n", device.name, GlQuads::shared() ? "OpenGL" : "QPainter");

    dragAndReport(application, driver, "Schedule");
    driver.press(QKeySequence("Ctrl+4"));
    driver.settle();
    const double memoryMs = dragAndReport(application, driver, "Memory");
    if (!driver.session.runs.current()->launch.detail) throw Refusal("the Memory page had nothing to show");
    typeAndReport(application, driver);
    if (device.isPreset()) return 0;
    const double profilerMs = millisecondsToProfile();
    fmt::print("Nsight Compute's memory tables: {:.0f} ms, {:.0f} times the Memory page's median\n", profilerMs,
               profilerMs / memoryMs);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
