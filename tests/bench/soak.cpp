// Random changes in the real window, with its workers killed now and then: soak DEVICE CHANGES [SEED]
#include "app/window/widgets/step_figure_view.h"
#include "core/base/text.h"
#include "tests/bench/measure.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "tests/support/workers.h"

#include <QtWidgets>

#include <random>

namespace {

using namespace gg;

class Soak {
public:
    Soak(const std::string& device, unsigned seed)
        : device_(device),
          driver_(
              {device,
               {.timeoutSeconds = isPresetId(device) ? std::nullopt : std::optional(0.5), .detail = DetailOptions()}}),
          random_(seed) {
        restart();
    }

    void change() {
        const std::size_t dice = below(100);
        if (dice < 60)
            moveSlider();
        else if (dice < 68)
            clickOnSteps();
        else if (dice < 78)
            driver_.press(QKeySequence(QString("Ctrl+%1").arg(1 + below(9))));
        else if (dice < 87)
            driver_.window.openLesson(course_.lessons[below(course_.lessons.size())]);
        else if (dice < 93)
            session_.runs.runOn(below(2) == 0 ? device_
                                              : session_.devices.all()[below(session_.devices.all().size())].id);
        else if (dice < 96)
            openBadKernel();
        else if (const auto workers = test::workers(); !workers.empty())
            test::killWorker(workers[below(workers.size())]), ++tally["workers killed"];
        QTest::qWait(static_cast<int>(below(40)));
    }

    /// At rest, the picture is of what was asked for, or the window says why not.
    void check(int patienceMs = 4000) {
        if (!QTest::qWaitFor([&] { return !session_.engine.isBusy(); }, patienceMs)) session_.engine.cancel();
        const bool isExplained = !session_.engine.problem().isEmpty();
        ++tally["rests with " +
                (isExplained ? session_.engine.problem().section(' ', 0, 3).toStdString() : "a picture")];
        if (test::workers().size() > 4) throw Refusal("workers are piling up");
        if (isExplained)
            return driver_.window.openLesson(course_.lessons[below(course_.lessons.size())]); // Or it would linger
        const Trace& shown = session_.runs.current()->trace;
        if (shown.spec.source != session_.document.spec().source || shown.device.id != session_.devices.current() ||
            evaluate(shown.spec).scope != evaluate(session_.document.spec()).scope)
            throw Refusal("the picture is stale");
    }

    /// Goes back to one launch, which must work whatever came before. Returns the heap in use.
    std::int64_t restart() {
        test::eventually([&] { return session_.devices.gpus().has_value(); });
        session_.runs.open(openSource("lesson:waves"), device_);
        driver_.settle();
        if (!session_.engine.problem().isEmpty()) throw Refusal("a good launch failed: {}", session_.engine.problem());
        device_ = session_.devices.current();
        return std::llround(test::heapBytes());
    }

    std::map<std::string, int> tally;

private:
    std::size_t below(std::size_t count) { return random_() % count; }

    void moveSlider() {
        auto sliders = driver_.window.findChildren<QSlider*>();
        sliders.removeIf([](const QSlider* slider) { return slider->parentWidget()->isHidden(); });
        const std::array keys{Qt::Key_Left, Qt::Key_Right, Qt::Key_PageDown, Qt::Key_PageUp, Qt::Key_Home};
        if (!sliders.isEmpty())
            QTest::keyClick(sliders[static_cast<qsizetype>(below(sliders.size()))], keys[below(keys.size())]);
    }

    void clickOnSteps() {
        session_.stepPlayer.step(below(3) == 0 ? -1 : 1);
        for (const StepFigureKind* kind : figures::ofSteps)
            if (auto* view = &driver_.find<StepFigureView>(kind->id); view->isVisible())
                QTest::mouseClick(view, Qt::LeftButton, {},
                                  {static_cast<int>(below(view->width())), static_cast<int>(below(view->height()))});
    }

    void openBadKernel() {
        session_.runs.open(below(2) == 0
                               ? test::specOf("kernels/awkward.cu", "wildStore", "1", "1", {"i32[1]:0", "1<<40"})
                               : test::specOf("kernels/awkward.cu", "endless", "1", "1", {"i32[1]:0"}));
        ++tally["faulting or endless kernels"];
        check(1500);
    }

    std::string device_;
    test::WindowDriver driver_;
    Session& session_ = driver_.session;
    Course course_ = test::builtInCourse();
    std::mt19937 random_;
};

} // namespace

int main(int count, char** words) try {
    if (count < 3) throw Refusal("give a device and a number of changes");
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QTemporaryDir settings;
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path().toLocal8Bit());
    const QApplication application(count, words);
    {
        Soak soak(words[1], count > 3 ? std::stoi(words[3]) : 1);
        for (int done = 1, changes = std::stoi(words[2]); done <= changes; ++done) {
            soak.change();
            if (done % 10 == 0) soak.check();
            if (done % std::max(changes / 10, 1) == 0)
                fmt::print("after {} changes the heap holds {}\n", done, bytesText(soak.restart()));
        }
        for (const auto& [what, times] : soak.tally) fmt::print("{}: {}\n", what, times);
    }
    if (!test::workers().empty()) throw Refusal("a worker outlived the window");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
