// From a pointer event on the block slider until the display has the frame that shows the new run, over shapes not yet
// run. With a GPU, Nsight Compute is timed on the same kernel. Usage: bench-slider [DEVICE]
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
};

/// In milliseconds, one for each move.
struct Times {
    std::vector<double> first, exact;
    std::vector<double> drawing; ///< From the exact run's arrival to its picture
    int estimates = 0;
};

std::string spreadText(std::vector<double> times) {
    std::ranges::sort(times);
    return fmt::format("median {:.1f} ms, 90th percentile {:.1f} ms, worst {:.1f} ms", median(times),
                       times[times.size() * 9 / 10], times.back());
}

void timePictures(FrameCounter& application, Session& session, Times& times, const std::function<void()>& act) {
    struct Arrival {
        int frames;
        bool isExact;
        std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
    };
    std::optional<Arrival> arrival;
    const QObject listener;
    QObject::connect(&session.view, &View::runShown, &listener,
                     [&] { arrival = {application.frames, session.document.results().estimate == nullptr}; });
    const auto start = std::chrono::steady_clock::now();
    act();
    for (bool isFirst = true;; isFirst = false) {
        for (; !arrival || application.frames == arrival->frames;
             QApplication::processEvents(QEventLoop::WaitForMoreEvents))
            if (!session.engine.problem().isEmpty())
                throw Refusal("nothing ran: {}", session.engine.problem().toStdString());
        QCursor::pos(); // A round trip to the display, which answers once it has taken the frame.
        if (isFirst) times.first.push_back(test::millisecondsSince(start));
        if (arrival->isExact) break;
        arrival.reset();
        ++times.estimates;
    }
    times.drawing.push_back(test::millisecondsSince(arrival->time));
    times.exact.push_back(test::millisecondsSince(start));
}

/// Returns the median.
double dragAndReport(FrameCounter& application, test::WindowDriver& driver, std::string_view page) {
    Times times;
    for (const int height : {4, 8, 12, 32}) {
        driver.type("Block x", "1");
        driver.type("Block y", QString::number(height));
        QSlider& slider = driver.slider("Block x");
        QTest::mousePress(&slider, Qt::LeftButton, {}, test::WindowDriver::handleAt(slider, 0));
        // No stop is more than a quarter above the last, so this ends before the limit of 1,024 threads.
        for (int stop = 1; driver.session.runs.current()->launch.shape.block.volume() <= 819; ++stop) {
            timePictures(application, driver.session, times,
                         [&] { QTest::mouseMove(&slider, test::WindowDriver::handleAt(slider, stop)); });
            QTest::qWait(10);
        }
        QTest::mouseRelease(&slider, Qt::LeftButton, {}, test::WindowDriver::handleAt(slider, slider.value()));
    }
    fmt::print("slider to {} page, over {} block shapes: {}; drawing takes {:.1f} ms\n", page, times.exact.size(),
               spreadText(times.exact), median(times.drawing));
    if (times.estimates > 0)
        fmt::print("slider to first picture, which is an estimate for {} shapes: {}\n", times.estimates,
                   spreadText(times.first));
    return median(times.exact);
}

/// From typing until the display has the frame with the new run.
void typeAndReport(FrameCounter& application, test::WindowDriver& driver, std::string_view what, const char* keys) {
    Times times;
    for (int turn = 0; turn < 15; ++turn) {
        QTest::qWait(200);
        timePictures(application, driver.session, times, [&] { QTest::keyClicks(&driver.find("Source code"), keys); });
    }
    fmt::print("typing {} to picture: {}\n", what, spreadText(times.exact));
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
    fmt::print("{}: matrix add with N = 1024\n", device.name);

    dragAndReport(application, driver, "Schedule");
    driver.press(QKeySequence("Ctrl+4"));
    driver.settle();
    const double memoryMs = dragAndReport(application, driver, "Memory");
    if (!driver.session.runs.current()->launch.detail) throw Refusal("the Memory page had nothing to show");
    driver.press(QKeySequence("Ctrl+6"));
    typeAndReport(application, driver, "code", ";\r"); // It moves the kernel's lines, so all is compiled anew.
    typeAndReport(application, driver, "a comment", "/**/");
    if (device.isPreset()) return 0;
    const double profilerMs = millisecondsToProfile();
    fmt::print("Nsight Compute's memory tables: {:.0f} ms, {:.0f} times the Memory page's median\n", profilerMs,
               profilerMs / memoryMs);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
