// The window as a beginner meets it.
#include "app/figures/lesson_place.h"
#include "app/window/widgets/figure_view.h"
#include "tests/support/classroom.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"

#include <Qsci/qscicommandset.h>
#include <Qsci/qsciscintilla.h>

namespace gg::test {
namespace {

struct Beginner : Classroom {
    Beginner() { window.resize(1366, 700); }

    void begin(const std::string& lesson, int step = 0) {
        window.openLesson(openLesson("lesson:" + lesson));
        for (; step > 0; --step) press(QKeySequence("Alt+Right"));
        REQUIRE(eventually([&] { return isUp("Choice 1"); }));
    }
    void rewrite(const QString& old, const QString& text) const {
        find<QsciScintilla>("Source code").setText(qt(session.document.spec().source.text).replace(old, text));
    }
    bool draws(const QString& view, const std::string& text) const {
        return eventually(
            [&] { return isUp(view) && allText(find<FigureView>(view).drawList()).find(text) != std::string::npos; });
    }
    static bool isInFullSight(const QWidget& widget) {
        return widget.isVisible() && widget.visibleRegion().boundingRect() == widget.rect();
    }
    template <class Widget> std::size_t countInSight() const {
        return std::ranges::count_if(window.findChildren<QWidget*>(), [](QWidget* widget) {
            return dynamic_cast<Widget*>(widget) && widget->isVisible();
        });
    }
    void chooseTab(const QString& title) const {
        auto& tabs = find<QTabBar>("Pages");
        int tab = 0;
        while (tab < tabs.count() && tabs.tabText(tab) != title) ++tab;
        REQUIRE(tab < tabs.count());
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
    }
};

TEST_CASE_METHOD(Beginner, "The first start shows one thread, and a later one resumes with the progress", "[window]") {
    window.resumeCourse();
    CHECK(draws("threads", "out[3] = 9"));
    CHECK(session.runs.current()->trace.device.isToy());
    click("Choice 3");
    rewrite("= 3", "= 4");
    CHECK(eventually([&] { return words("Remark").starts_with("Your code runs, but"); }));
    rewrite("= 4", "=5");
    CHECK_THAT(answer(), has("ordinary C++"));
    CHECK(draws("threads", "out[5] = 25"));
    click("Next step");

    Classroom later;
    later.window.resumeCourse();
    REQUIRE(eventually([&] { return later.isUp("Choice 1"); }));
    CHECK_THAT(later.words("Question"), has("if the loop fills 8"));
    CHECK(later.find<QComboBox>("Lesson").currentText() == "1 · One thread · 1 of 2 done");
    later.action("Forget my progress").trigger();
    CHECK(later.find<QComboBox>("Lesson").currentText() == "1 · One thread");
}

TEST_CASE_METHOD(Beginner, "A lesson shows one figure and its own sliders, with the dashboard a click away",
                 "[window]") {
    begin("taking-turns", 1);
    CHECK(countInSight<PointedView>() == 1);
    CHECK(countInSight<QSlider>() == 1);
    for (const char* part : {"The lesson", "Choice 3", "The launch"})
        CHECK(eventually([&] { return isInFullSight(find(part)); }));
    CHECK(text("The launch") == "square<<<8, 4>>>(out);");

    click("Choice 3");
    chooseTab("Explore");
    CHECK((isUp("grid") && isUp("gpu") && !isUp("joined")));
    type("SMs", "4");
    CHECK(session.runs.current()->trace.device.id == "sim:toy,sms=4");
    CHECK(isUp("grid")); // The answer waits.
    chooseTab("Lesson");
    CHECK_THAT(answer(), has("The same launch now takes"));
    CHECK(draws("joined", "out[22] = 484"));

    press(Qt::Key_F9);
    CHECK(session.view.needs().showsValues);
    QTest::keyClick(&find("Presentation"), Qt::Key_Escape);
}

TEST_CASE_METHOD(Beginner, "Any edit that does what a step asks counts", "[window]") {
    begin("blocks", 1);
    click("Choice 3");
    rewrite("threadIdx.x", "threadIdx.x + blockIdx.x");
    CHECK(draws("threads", "threadIdx.x + blockIdx.x"));
    CHECK(words("Answer").empty());
    rewrite("+ blockIdx.x", "+ blockDim.x * blockIdx.x");
    CHECK_THAT(answer(), has("skips the elements"));
}

TEST_CASE_METHOD(Beginner, "A long step keeps its words and its slider clear of the code", "[window]") {
    begin("vector-add");
    const QWidget& panel = *find<QScrollArea>("The lesson's step").parentWidget();
    const QWidget& code = *find("Source code").parentWidget();
    CHECK(eventually([&] { return find<QScrollArea>("The lesson's step").verticalScrollBar()->maximum() == 0; }));
    CHECK(
        eventually([&] { return panel.mapToGlobal(panel.rect().bottomLeft()).y() < code.mapToGlobal(QPoint()).y(); }));
}

TEST_CASE_METHOD(Beginner, "A lesson's columns suit its kernel until they are dragged, and then stay so", "[window]") {
    const auto wordsWidth = [](const Classroom& room) { return room.find("The lesson's step").width(); };
    begin("one-thread");
    const int narrow = wordsWidth(*this);
    begin("matrix-multiply");
    const int wide = wordsWidth(*this);
    CHECK(wide > narrow + 100);

    QWidget* handle = nullptr;
    for (const auto* splitter : window.findChildren<QSplitter*>())
        if (splitter->isVisible()) handle = splitter->handle(1);
    REQUIRE(handle);
    drag(*handle, {60, 0});
    REQUIRE(eventually([&] { return wordsWidth(*this) == wide + 60; }));
    window.close();

    Beginner later;
    later.begin("one-thread");
    CHECK(wordsWidth(later) == wide + 60);
    later.action("Reset the layout").trigger();
    CHECK(eventually([&] { return wordsWidth(later) == narrow; }));
}

TEST_CASE_METHOD(Beginner, "A long kernel stays whole in a smaller window, also while it has the focus", "[window]") {
    window.resize(1600, 1000);
    begin("matrix-multiply", 1);
    auto& editor = find<QsciScintilla>("Source code");
    editor.setFocus();
    window.resize(1280, 720);
    const auto topOf = [&](int line) {
        return editor.SendScintilla(QsciScintilla::SCI_POINTYFROMPOSITION, 0UL,
                                    editor.positionFromLineIndex(line - 1, 0));
    };
    REQUIRE(eventually([&] { return editor.height() < 300; }));
    const auto [first, last] = linesOfLesson(session.document.spec());
    CHECK(eventually([&, top = first, end = last] {
        return topOf(top) >= 0 && topOf(end) + editor.textHeight(0) <= editor.viewport()->height();
    }));
}

TEST_CASE_METHOD(Beginner, "The editor takes none of the window's keys for an edit of its own", "[window]") {
    const QsciCommandSet& commands = *find<QsciScintilla>("Source code").standardCommands();
    for (const QAction* entry : window.findChildren<QAction*>()) {
        const QKeyCombination keys = entry->shortcut()[0];
        if (keys.keyboardModifiers() != Qt::ControlModifier || keys.key() < Qt::Key_A || keys.key() > Qt::Key_Z)
            continue;
        CAPTURE(entry->text().toStdString());
        CHECK(commands.boundTo(keys.toCombined()) == nullptr);
    }
}

TEST_CASE_METHOD(Beginner, "With no GPU, the toy's launch is followed by its recording from a real one", "[window]") {
    begin("real-gpu");
    CHECK(session.runs.current()->trace.device.isToy());
    click("Choice 1");
    click("Do it for me");
    CHECK_THAT(answer(), has("most SMs get no block") && has("to the last one's end"));
    CHECK(session.runs.current()->trace.origin == Origin::Measured);
    CHECK(draws("joined", "out[22] = 484"));
    click("Next step");
    REQUIRE(eventually([&] { return isUp("Choice 2"); }));
    CHECK(session.runs.current()->trace.device.id == "sim:h100");
}

TEST_CASE_METHOD(Beginner, "A new file opens in the dashboard on the learner's own device, with its output in sight",
                 "[window]") {
    begin("one-thread");
    for (const char* starter : {"A sum in shared memory", "A thread for each cell of a matrix",
                                "A thread for each element", "Hello from each thread"}) {
        action(starter).trigger();
        settle();
        CAPTURE(starter);
        REQUIRE(eventually([&] { return session.runs.current() && session.runs.current()->launch.hazardsChecked; }));
        CHECK(std::ranges::all_of(session.findings.all(), &Finding::isAdvice));
    }
    CHECK(session.runs.current()->trace.device.id == "sim:h100");
    CHECK(find<QTabBar>("Pages").tabText(0) == "Step");
    CHECK(isUp<QPushButton>("Save as…"));
    CHECK_THAT(text("The kernel's time"), has("simulated"));
    CHECK(isInFullSight(find<QPlainTextEdit>("Output of printf")));
    CHECK_THAT(find<QPlainTextEdit>("Output of printf").toPlainText().toStdString(),
               has("Hello from thread 3 of block 1"));
    CHECK(isInFullSight(find("What the kernel printed")));
    type("Block x", "2000");
    CHECK(eventually([&] { return isInFullSight(find("Problem")); }));
}

TEST_CASE_METHOD(Beginner, "The fields of the Code page stay in place when a note appears", "[window]") {
    action("A thread for each element").trigger();
    settle();
    auto& field = find<QLineEdit>("in");
    const QRect place(field.mapTo(&window, QPoint()), field.size());
    session.document.edit([](LaunchSpec& spec) { spec.arguments[0].spec = "i32[N]:1"; });
    settle();
    REQUIRE(!session.runs.current()->launch.sourceNote.empty());
    CHECK(field.mapTo(&window, QPoint()) == place.topLeft());
}

TEST_CASE_METHOD(Beginner, "A note is put on a block with a right click, and stays on it in another launch",
                 "[window]") {
    open("lesson:taking-turns");
    press(QKeySequence("Ctrl+G"));
    REQUIRE(draws("joined", "in global memory"));
    auto& figure = find<FigureView>("joined");
    const QPoint point = figure.mapTo(&window, figure.drawList().placesOf(Subject::block(6)).at(0).center().toPoint());
    QTimer::singleShot(0, &window, [] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        CHECK(menu->actions().at(1)->text() == "Highlight block 6");
        menu->actions().at(1)->trigger();
        menu->close();
    });
    QContextMenuEvent rightClick(QContextMenuEvent::Mouse, point, window.mapToGlobal(point));
    QApplication::sendEvent(&window, &rightClick);
    type("Grid x", "7");
    const auto callouts = calloutsOf(session.runs.current()->trace.spec);
    CHECK((callouts.size() == 1 && callouts[0].subject == Subject::block(6)));

    QTimer::singleShot(0, &window, [&] {
        const auto warns = [&] {
            return std::ranges::any_of(window.findChildren<QLabel*>(), [](const QLabel* label) {
                return label->text().startsWith("The note on block 6 is left out");
            });
        };
        CHECK(!warns());
        find<QComboBox>("Figure").setCurrentText("Device");
        CHECK(warns());
        qobject_cast<QDialog*>(QApplication::activeModalWidget())->reject();
    });
    press(QKeySequence("Ctrl+Shift+E"));

    // Opening something else would lose the note, so the window asks first.
    QTimer::singleShot(0, &window, [] {
        qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(QMessageBox::Cancel)->click();
    });
    action("Hello from each thread").trigger();
    CHECK(session.document.spec().annotations.notes.size() == 1);
}

} // namespace
} // namespace gg::test
