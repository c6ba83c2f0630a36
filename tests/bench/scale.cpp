// Starting, idling, and traces of ten thousand to ten million blocks. The argument is the device.
#include "app/window/widgets/figure_view.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/trace/trace_file.h"
#include "tests/bench/measure.h"
#include "tests/support/window_driver.h"

#include <QtWidgets>

#include <malloc.h>

#include <chrono>

namespace {

using namespace gg;
using test::heapBytes, test::millisecondsSince;
using Clock = std::chrono::steady_clock;

/// `loadingMs` is what came before main().
void reportStartAndIdle(test::WindowDriver& driver, Clock::time_point start, double loadingMs) {
    driver.window.resumeCourse();
    test::eventually([&] { return driver.session.runs.current() != nullptr; });
    driver.window.repaint();
    fmt::print("{}: start to the first live picture: {:.0f} ms\n", driver.session.runs.current()->trace.device.name,
               loadingMs + millisecondsSince(start));

    const auto rest = [](int milliseconds) {
        QEventLoop loop; // QTest's waiting polls.
        QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
        loop.exec();
    };
    rest(2000); // What a slider could ask for next is still being compiled.
    const std::clock_t before = std::clock();
    rest(3000);
    fmt::print("idle: {:.2f}% of one core\n", 100 * ratioOf(std::clock() - before, 3 * CLOCKS_PER_SEC));
}

/// Blocks of uneven length, so that the records do not compress better than real ones.
Trace traceOfBlocks(Runner& runner, const std::string& device, std::int64_t blocks) {
    const LaunchSpec spec{.source = {"uneven.cu", "__global__ void uneven(int* x) { for (int k = blockIdx.x * "
                                                  "2654435761u >> 30; k >= 0; --k) if (x[k] < 0) x[k] = 0; }"},
                          .grid = {"1000", std::to_string(blocks / 1000), "1"},
                          .block = {"32", "1", "1"},
                          .arguments = {{"x", "i32[4]:0"}}};
    return runner.run(spec, {device}).trace;
}

struct Opening {
    std::shared_ptr<Run> run;
    double milliseconds = 0, bytes = 0;
};

Opening saveAndOpen(const Trace& trace) {
    const TempFolder folder;
    saveTrace(trace, folder / "t.ggtrace");
    Opening opening;
    std::vector<double> times;
    for (int turn = 0; turn < 3; ++turn) {
        opening.run.reset();
        ::malloc_trim(0); // Or only the larger trace would pay for fresh pages.
        const double heap = heapBytes();
        const auto start = Clock::now();
        opening.run = std::make_shared<Run>(openTrace(folder / "t.ggtrace"));
        times.push_back(millisecondsSince(start));
        opening.bytes = heapBytes() - heap;
    }
    opening.milliseconds = median(times);
    const std::int64_t blocks = opening.run->schedule.blockCount();
    fmt::print("{}: {:.2f} bytes a block on disk, opens in {:.0f} ms, takes {}\n", counted(blocks, "block"),
               ratioOf(file_size(folder / "t.ggtrace"), blocks), opening.milliseconds,
               bytesText(std::llround(opening.bytes)));
    return opening;
}

/// The median time of a frame of the Schedule page while it plays, zooms and pans.
std::array<double, 3> reportFrames(test::WindowDriver& driver, const std::shared_ptr<Run>& run) {
    driver.session.runs.showRecording(run);
    QTest::qWait(200);
    const auto lengthNs = static_cast<double>(run->schedule.durationNs());
    const std::array<std::function<void(ViewState&, double)>, 3> moves{
        [&](ViewState& view, double share) { view.playheadNs = share * lengthNs; },
        [](ViewState& view, double share) { view.grid = {std::pow(8, share)}, view.timeline.to = std::pow(8, -share); },
        [](ViewState& view, double share) {
            view.grid = {2, {0.25 + share / 2, 0.5}}, view.timeline.from = share / 2,
            view.timeline.to = share / 2 + 0.5;
        }};
    std::array<double, 3> medians{};
    for (std::size_t kind = 0; kind < moves.size(); ++kind) {
        std::vector<double> times;
        driver.session.view.change([&](ViewState& view) { view.playheadNs = 0.8 * lengthNs; });
        for (int frame = 0; frame < 90; ++frame) {
            const auto start = Clock::now();
            driver.session.view.change([&](ViewState& view) { moves[kind](view, frame / 90.0); });
            QApplication::processEvents();
            QCursor::pos(); // A round trip to the display, which answers once it has taken the frame.
            times.push_back(millisecondsSince(start));
        }
        medians[kind] = median(times);
    }
    fmt::print("{}: a frame takes {:.1f} ms to play, {:.1f} to zoom, {:.1f} to pan\n",
               counted(run->schedule.blockCount(), "block"), medians[0], medians[1], medians[2]);
    return medians;
}

} // namespace

int main(int count, char** words) try {
    const double loadingMs = 1000 * ratioOf(std::clock(), CLOCKS_PER_SEC);
    const auto start = Clock::now();
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QTemporaryDir settings;
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path().toLocal8Bit());
    const QApplication application(count, words);
    const std::string device = count > 1 ? words[1] : "gpu";
    test::WindowDriver driver({device, {.detail = DetailOptions()}});
    reportStartAndIdle(driver, start, loadingMs);

    Runner runner;
    const auto few = reportFrames(driver, std::make_shared<Run>(traceOfBlocks(runner, device, 10'000)));
    const Opening million = saveAndOpen(traceOfBlocks(runner, device, 1'000'000));
    const auto many = reportFrames(driver, million.run);
    fmt::print("a million against ten thousand: {:.2f}×, {:.2f}×, {:.2f}×\n", many[0] / few[0], many[1] / few[1],
               many[2] / few[2]);
    const Opening more = saveAndOpen(traceOfBlocks(runner, device, 10'000'000));
    fmt::print("ten million against one: {:.1f}× the time, {:.1f}× the memory\n",
               more.milliseconds / million.milliseconds, more.bytes / million.bytes);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
