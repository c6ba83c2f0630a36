// Random changes in the real window, with its workers killed now and then: soak DEVICE CHANGES [SEED]
#include "app/window/teaching/lesson_panel.h"
#include "core/base/text.h"
#include "tests/bench/measure.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"
#include "tests/support/workers.h"

#include <QtWidgets>

#include <random>

namespace {

using namespace gg;

/// Turns every dialog down, and agrees to lose edits. So no file is chosen, and no other computer is named.
void dismissDialogs() {
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        auto* box = qobject_cast<QMessageBox*>(widget);
        if (!widget->isVisible() || !(qobject_cast<QDialog*>(widget) || qobject_cast<QMenu*>(widget))) continue;
        if (box && box->button(QMessageBox::Discard))
            box->button(QMessageBox::Discard)->click();
        else
            widget->close();
    }
}

/// These would end the window, or change something outside it.
bool isLeftAlone(QString label) {
    static const QRegularExpression words("^(Quit|Save|Copy|Full screen)");
    return label.remove('&').contains(words);
}

class Soak {
public:
    Soak(const std::string& device, unsigned seed)
        : device_(device),
          driver_(
              {device,
               {.timeoutSeconds = isPresetId(device) ? std::nullopt : std::optional(0.5), .detail = DetailOptions()}}),
          random_(seed) {
        QObject::connect(&dismissing_, &QTimer::timeout, dismissDialogs);
        dismissing_.start(20);
        const auto count = [this](const auto* part, auto signal, const char* what,
                                  const std::function<bool()>& counts) {
            QObject::connect(part, signal, &dismissing_, [=, this] { tally[what] += counts() ? 1 : 0; });
        };
        const Results& results = session_.document.results();
        count(&session_.runs, &Runs::changed, "shown: runs", [&] { return results.run != nullptr; });
        count(&session_.view, &View::estimateChanged, "shown: estimates", [&] { return results.estimate != nullptr; });
        count(&session_.programs, &Programs::changed, "shown: programs", [&] { return results.program != nullptr; });
        count(&session_.stepping, &Stepping::changed, "shown: steps", [&] { return results.stepped != nullptr; });
        count(&session_.sweeper, &Sweeper::pointsChanged, "shown: sweeps", [&] { return results.sweep != nullptr; });
        count(window_.findChild<Pages*>(), &Pages::aloneChanged, "shown: lessons' figures", [] { return true; });
        restart();
    }

    void change() {
        struct Change {
            const char* name;
            void (Soak::*make)();
            int weight; ///< What compiles, or needs a new worker, is rare, since it takes a hundred times as long.
        };
        static constexpr std::array changes{Change{"move a slider", &Soak::moveSlider, 600},
                                            Change{"point at a figure", &Soak::pointAtFigure, 640},
                                            Change{"move the playhead", &Soak::movePlayhead, 240},
                                            Change{"turn to a page", &Soak::turnPage, 140},
                                            Change{"press a button", &Soak::pressButton, 140},
                                            Change{"choose from a list", &Soak::chooseFromList, 100},
                                            Change{"choose from a menu", &Soak::chooseFromMenu, 40},
                                            Change{"type in the code", &Soak::typeCode, 20},
                                            Change{"resize the window", &Soak::resize, 10},
                                            Change{"play a lesson's step", &Soak::playLesson, 10},
                                            Change{"change the device", &Soak::changeDevice, 4},
                                            Change{"kill a worker", &Soak::killWorker, 4},
                                            Change{"run a faulting or endless kernel", &Soak::openBadKernel, 2},
                                            Change{"run a program", &Soak::runProgram, 1}};
        static std::discrete_distribution<std::size_t> dice(changes.size(), 0, changes.size(), [](double middle) {
            return changes[static_cast<std::size_t>(middle)].weight;
        });
        const Change& chosen = changes[dice(random_)];
        const auto start = std::chrono::steady_clock::now();
        (this->*chosen.make)();
        // Most changes come faster than their runs, and some find the run done.
        if (const bool waits = below(8) == 0; !waits || !isIdleWithin(30)) QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        ++tally[fmt::format("changes: {}", chosen.name)];
        seconds[chosen.name] += test::millisecondsSince(start) / 1000;
        const Pages& pages = *window_.findChild<Pages*>();
        ++tally["changes on the page " + (pages.isVisible() ? pages.current().title().toStdString() : "Lesson")];
    }

    /// At rest, the picture is of what was asked for, or the window says why not.
    void check(int patienceMs = 1500) {
        session_.playback.setPlaying(false);
        QApplication::processEvents();
        if (!isIdleWithin(patienceMs)) session_.engine.cancel();
        const bool isExplained = !session_.engine.problem().isEmpty();
        ++tally["rests with " +
                (isExplained ? session_.engine.problem().section(' ', 0, 3).toStdString() : "a picture")];
        if (test::workers().size() > 8) throw Refusal("workers are piling up");
        if (session_.document.results().estimate) throw Refusal("an estimate has outlasted its run");
        if (isExplained) return openLesson(pick(course_.lessons)); // Or it would linger
        if (session_.runs.isRecording() || session_.programs.current()) return;
        if (!session_.runs.current()) throw Refusal("there is neither a picture nor a reason");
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
    std::map<std::string, double> seconds;

private:
    std::size_t below(std::size_t count) { return random_() % count; }
    template <class List> List::value_type pick(const List& list) {
        return *std::next(std::begin(list), static_cast<std::ptrdiff_t>(below(std::size(list))));
    }

    /// Takes one that the user could reach, if there is any.
    template <class Widget> void useAny(const std::function<void(Widget&)>& use) {
        std::vector<Widget*> usable;
        for (QWidget* widget : window_.findChildren<QWidget*>())
            if (widget->isVisible() && widget->isEnabled() && widget->window() == &window_)
                if (auto* found = dynamic_cast<Widget*>(widget)) usable.push_back(found);
        if (!usable.empty()) use(*pick(usable));
    }

    bool isIdleWithin(int milliseconds) {
        for (const QDeadlineTimer end(milliseconds); session_.engine.isBusy() && !end.hasExpired();)
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents();
        return !session_.engine.isBusy();
    }

    void moveSlider() {
        const std::array keys{Qt::Key_Left, Qt::Key_Right, Qt::Key_PageDown, Qt::Key_PageUp, Qt::Key_Home};
        useAny<QSlider>([&](QSlider& slider) { QTest::keyClick(&slider, pick(keys)); });
    }

    void pointAtFigure() {
        useAny<PointedView>([&](PointedView& view) {
            const QPoint point(static_cast<int>(below(view.width() + 1)), static_cast<int>(below(view.height() + 1)));
            QHelpEvent tip(QEvent::ToolTip, point, view.mapToGlobal(point));
            QWheelEvent wheel(point, view.mapToGlobal(point), {}, {0, pick(std::array{-120, 120})}, Qt::NoButton,
                              pick(std::array{Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier}),
                              Qt::NoScrollPhase, false);
            switch (below(8)) {
            case 0: return QTest::mouseDClick(&view, Qt::LeftButton, {}, point);
            case 1: return test::WindowDriver::drag(view, point - view.rect().center());
            case 2: return QTest::keyClick(&view, pick(std::array{Qt::Key_Right, Qt::Key_Down, Qt::Key_Return}));
            case 3: QApplication::sendEvent(&view, &tip); return;
            case 4: QApplication::sendEvent(&view, &wheel); return;
            default: QTest::mouseClick(&view, Qt::LeftButton, {}, point);
            }
        });
    }

    void movePlayhead() {
        if (below(10) == 0) return session_.playback.setPlaying(!session_.playback.isPlaying());
        session_.playback.step(below(3) == 0 ? -1 : 1);
    }

    /// Unlike a key, this also works while a dialog has left the window without the focus.
    void trigger(const QString& keys) {
        for (QAction* action : window_.findChildren<QAction*>())
            if (action->shortcut() == QKeySequence(keys)) return action->trigger();
        throw Refusal("no menu has the keys {}", keys);
    }

    void turnPage() { trigger(QString("Ctrl+") + pick(std::string_view("1112223456789G"))); }

    void pressButton() {
        useAny<QAbstractButton>([](QAbstractButton& button) {
            if (!isLeftAlone(button.text()) && !button.text().startsWith("Export")) button.click();
        });
    }

    void chooseFromList() {
        if (below(2) == 0)
            return useAny<QListView>(
                [&](QListView& list) { QTest::keyClick(&list, pick(std::array{Qt::Key_Up, Qt::Key_Down})); });
        useAny<QComboBox>([&](QComboBox& box) {
            // Another lesson or device is a change of its own.
            if (box.parentWidget()->objectName() != "topBar" || below(20) == 0)
                QTest::keyClick(&box, pick(std::array{Qt::Key_Up, Qt::Key_Down, Qt::Key_Down}));
        });
    }

    /// This reaches the exercises, the starters, the presentation, the themes, and all dialogs.
    void chooseFromMenu() {
        QAction* action = pick(window_.menuBar()->actions());
        while (action->menu() && !action->menu()->isEmpty()) action = pick(action->menu()->actions());
        if (!isLeftAlone(action->text())) action->trigger();
        QApplication::processEvents();
        for (QWidget* widget : QApplication::topLevelWidgets())
            if (widget->isVisible() && widget->isFullScreen()) QTest::keyClick(widget, Qt::Key_Escape);
    }

    /// Some of these do not compile, and are taken back.
    void typeCode() {
        trigger("Ctrl+K");
        QWidget& editor = driver_.find("Source code");
        QTest::keyClick(&editor, Qt::Key_Home, Qt::ControlModifier);
        const QString keys = pick(std::array{"\r", "/**/", "}"});
        QTest::keyClicks(&editor, keys);
        QApplication::processEvents();
        if (keys == "}") QTest::keyClick(&editor, Qt::Key_Backspace);
    }

    void resize() { window_.resize(pick(std::array{QSize(1280, 720), QSize(1600, 900), QSize(1000, 640)})); }

    void openLesson(const Lesson& lesson) {
        session_.devices.use(device_);
        window_.openLesson(lesson);
        isIdleWithin(1500);
    }

    /// Predicts, lets the lesson make its change, and goes on.
    void playLesson() {
        if (below(2) == 0) openLesson(pick(course_.lessons));
        trigger("Ctrl+L");
        for (int turn = 0; turn < 3; ++turn) {
            isIdleWithin(300);
            for (QPushButton* button : window_.findChildren<QPushButton*>()) {
                const bool isOfLesson =
                    button->property("role") == "choice" || dynamic_cast<LessonPanel*>(button->parent());
                if (!button->isVisible() || !isOfLesson) continue;
                button->click();
                break;
            }
        }
    }

    void changeDevice() {
        session_.runs.runOn(below(2) == 0 ? device_ : pick(session_.devices.all()).id);
        check();
    }

    void killWorker() {
        if (const auto workers = test::workers(); !workers.empty()) test::killWorker(pick(workers));
    }

    void openBadKernel() {
        session_.runs.open(below(2) == 0
                               ? test::specOf("kernels/awkward.cu", "wildStore", "1", "1", {"i32[1]:0", "1<<40"})
                               : test::specOf("kernels/awkward.cu", "endless", "1", "1", {"i32[1]:0"}));
        check();
    }

    void runProgram() {
        std::vector<Lesson> programs = course_.lessons;
        std::erase_if(programs, [](const Lesson& lesson) { return !lesson.steps.at(0).runsProgram; });
        openLesson(pick(programs));
        trigger("Ctrl+R");
        check(15'000);
    }

    std::string device_;
    test::WindowDriver driver_;
    Session& session_ = driver_.session;
    MainWindow& window_ = driver_.window;
    Course course_ = test::builtInCourse();
    std::mt19937 random_;
    QTimer dismissing_;
};

} // namespace

int main(int count, char** words) try {
    if (count < 3) throw Refusal("give a device and a number of changes");
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QTemporaryDir settings;
    for (const char* folder : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(folder, settings.path().toLocal8Bit());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); // Those could not be dismissed.
    const QApplication application(count, words);
    {
        Soak soak(words[1], count > 3 ? std::stoi(words[3]) : 1);
        for (int done = 1, changes = std::stoi(words[2]); done <= changes; ++done) {
            soak.change();
            if (done % 100 == 0) soak.check();
            if (done % std::max(changes / 10, 1) == 0)
                fmt::print("after {} changes the heap holds {}\n", done, bytesText(soak.restart()));
        }
        for (const auto& [what, times] : soak.tally) fmt::print("{}: {}\n", what, times);
        for (const auto& [what, taken] : soak.seconds) fmt::print("seconds to {}: {:.1f}\n", what, taken);
    }
    if (!test::workers().empty()) throw Refusal("a worker outlived the window");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
