#include "app/figures/grid_layout.h"
#include "app/render/paint.h"
#include "app/window/widgets/figure_view.h"
#include "app/window/widgets/style.h"
#include "core/lesson/course.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QtWidgets>

namespace gg::test {
namespace {

/// Stands in for a GPU: any launch gets a made-up schedule, and a block of 13 threads faults.
Backend madeUpGpu() {
    return {[] { return Runner::Gpus{{{.id = "gpu:0", .name = "Made up"}}, ""}; },
            [](const LaunchSpec& spec, const RunOptions&, const std::stop_token&) {
                Trace trace = madeUpTrace(evaluate(spec).shape);
                trace.spec = spec;
                if (trace.launch().shape.block.x == 13)
                    trace.operations = {{0, Launch{.findings = {{FindingKind::Assert, 3, "<b>It failed.</b>"}}}}};
                return trace;
            }};
}

struct LiveWindow : WindowDriver {
    LiveWindow() : WindowDriver({}, madeUpGpu()) { open("lesson:matrix-add"); }
    ~LiveWindow() { QSettings().clear(); }
    Shape shown() const { return session.runs.current()->launch.shape; }
    void click(const QString& name, QPoint point = {}) const {
        QTest::mouseClick(&find(name), Qt::LeftButton, {}, point);
    }
};

TEST_CASE_METHOD(LiveWindow, "Dragging the block slider runs the launch again and redraws every figure", "[window]") {
    click("Go to the start");
    std::map<QString, QImage> before;
    for (const char* name : {"grid", "gpu", "timeline", "hierarchy"}) before[name] = find(name).grab().toImage();
    QSlider& blockX = slider("Block x");
    const int from = blockX.value();
    QTest::mousePress(&blockX, Qt::LeftButton, {}, handleAt(blockX, from));
    for (int stop = from; stop <= from + 4; ++stop) QTest::mouseMove(&blockX, handleAt(blockX, stop));
    QTest::mouseRelease(&blockX, Qt::LeftButton, {}, handleAt(blockX, from + 4));
    settle();
    CHECK(shown() == Shape{{32, 64}, {32, 16}});
    CHECK(text("The launch's shape") == "<<<dim3(32,64), dim3(32,16)>>>");
    for (const auto& [name, image] : before) CHECK(find(name).grab().toImage() != image);
}

TEST_CASE_METHOD(LiveWindow, "An impossible launch or a fault is explained, and the last good picture stays",
                 "[window]") {
    type("Block x", "64");
    type("Block y", "64");
    CHECK_THAT(text("Problem"), has("64×64 is 4,096 threads and the limit is 1,024"));
    CHECK(shown().block == Dim3{64, 16});
    type("Block x", "13");
    CHECK_THAT(text("Problem"), has("<b>It failed.</b>"));
    CHECK(find<QLabel>("Problem").textFormat() == Qt::PlainText);
    CHECK(shown().block == Dim3{64, 16});
    type("Block x", "8");
    CHECK(text("Problem").empty());
    CHECK(shown().block == Dim3{8, 64});
}

TEST_CASE_METHOD(LiveWindow, "A file whose first run faults shows nothing of the file before", "[window]") {
    LaunchSpec other = openSource("lesson:vector-add");
    other.block[0] = "13";
    session.runs.open(other);
    settle();
    CHECK(text("Problem").starts_with("<b>It failed.</b> Show\u00a0›\nFix: "));
    CHECK(text("What you are seeing").empty());
    for (int page = 1; page <= 9; ++page) {
        press(QKeySequence(QString("Ctrl+%1").arg(page)));
        window.grab();
    }
    for (FigureView* view : window.findChildren<FigureView*>()) CHECK(view->drawList().quadCount() == 0);
    CHECK_THAT(allText(find<FigureView>("grid").drawList()), has("There is no picture") && !has("blocks"));
    CHECK(!find("Export").isEnabled());
    type("Block x", "32");
    CHECK(shown().block == Dim3{32});
}

TEST_CASE_METHOD(LiveWindow, "The grid follows the problem size until it is set free", "[window]") {
    type("N", "100");
    CHECK(shown().grid == Dim3{7, 7});
    click("Grid covers the problem", {8, 8});
    type("Grid x", "3");
    type("N", "200");
    CHECK(shown().grid == Dim3{3, 7});
    click("Grid covers the problem", {8, 8});
    settle();
    CHECK(shown().grid == Dim3{13, 13});
}

TEST_CASE_METHOD(LiveWindow, "A macro variable drives both block sliders through its allowed values", "[window]") {
    open("lesson:matrix-multiply");
    QTest::keyClick(&slider("Block x"), Qt::Key_Right);
    settle();
    CHECK(shown().block == Dim3{32, 32});
    CHECK(fieldOf("Block y").findChild<QSpinBox*>()->value() == 32);
    type("Block y", "12");
    CHECK_THAT(text("Problem"), has("must be one of 4, 8, 16, 32"));
}

TEST_CASE_METHOD(LiveWindow, "Another launch takes over the sliders, with its own stops", "[window]") {
    const auto openWith = [&](std::vector<std::int64_t> choices) {
        LaunchSpec spec = openSource("lesson:matrix-multiply");
        std::ranges::find(spec.variables, "TILE", &Variable::name)->choices = std::move(choices);
        session.runs.open(spec);
        settle();
    };
    const auto fields = window.findChildren<QSpinBox*>();
    openWith({4, 16, 32});
    openWith({8, 16, 32});
    QTest::keyClick(&slider("Block x"), Qt::Key_Left);
    settle();
    CHECK(shown().block == Dim3{8, 8});
    CHECK(window.findChildren<QSpinBox*>() == fields);
}

TEST_CASE_METHOD(LiveWindow, "A slider that is not in use moves nothing", "[window]") {
    const Shape before = shown();
    const auto sliders = fieldOf("N").parentWidget()->findChildren<QSlider*>();
    REQUIRE_FALSE(sliders.back()->isVisible());
    QTest::keyClick(sliders.back(), Qt::Key_End);
    settle();
    CHECK(shown() == before);
}

TEST_CASE_METHOD(LiveWindow, "Tab comes to the sliders where they stand", "[window]") {
    slider("Dynamic shared").setFocus();
    QTest::keyClick(&slider("Dynamic shared"), Qt::Key_Tab);
    CHECK(find("Grid covers the problem").hasFocus());
}

TEST_CASE_METHOD(LiveWindow, "A click selects a block in every view, and a double click shows its threads",
                 "[window]") {
    const auto layout = [&] { return GridLayout(shown(), find("grid").size(), session.view.state().grid); };
    const QPoint point = layout().blockBox(1234).center().toPoint();
    click("grid", point);
    CHECK(session.view.state().selection.block == 1234);
    const DrawList& gpu = find<FigureView>("gpu").drawList();
    CHECK(gpu.pick(gpu.anchor.value().center()).sm == 1234 % 40);
    click("timeline", {20, find("timeline").height() / 2});
    CHECK(!session.view.state().selection.block);
    CHECK(std::abs(session.view.state().selection.sm.value() - 1234 % 40) <= 1);

    QTest::mouseDClick(&find("grid"), Qt::LeftButton, {}, point);
    CHECK(layout().showsThreads());
    CHECK(layout().blockAt(layout().area().center()) == 1234);
}

TEST_CASE_METHOD(LiveWindow, "In another grid, the playhead goes with the selection to its new block", "[window]") {
    session.view.setNeeds({.showsLanes = true});
    for (const char* size : {"1000", "40"}) { // The first grid still has a block of the old index, the second has none.
        session.view.change([&](ViewState& view) { view.selection = selectionOf(*session.runs.current(), 3000); });
        type("N", size);
        const BlockId block = session.view.state().selection.block.value();
        CHECK(block == firstShownBlock(shown().grid));
        CHECK(session.runs.current()->schedule.state(block, session.view.state().playheadNs) == BlockState::Running);
    }
}

TEST_CASE_METHOD(LiveWindow, "The playhead steps, scrubs and plays", "[window]") {
    const auto now = [&] { return session.view.state().playheadNs; };
    const auto end = static_cast<double>(session.runs.current()->schedule.durationNs());
    click("Go to the start");
    press(Qt::Key_Period);
    press(Qt::Key_Period);
    CHECK(now() == 1000);
    click("Step back");
    CHECK(now() == 900);
    auto& curve = find<FigureView>(figures::resident.title());
    QTest::mouseClick(&curve, Qt::LeftButton, {}, {curve.width() - 60, 20});
    CHECK(now() > 0.9 * end);
    CHECK(now() < end);
    press(Qt::Key_Space);
    CHECK(QTest::qWaitFor([&] { return now() == end; }, 30'000));
}

TEST_CASE_METHOD(LiveWindow, "One click saves the figure, and never over an earlier one", "[window]") {
    const TempFolder folder;
    QSettings().setValue("exportFolder", qt((folder / "").string()));
    click("Export");
    click("Export");
    CHECK(QImage(qt((folder / "madeUp-schedule.png").string())).size() == QSize(3200, 1800));
    CHECK(std::filesystem::exists(folder / "madeUp-schedule-2.png"));
    press(QKeySequence("Ctrl+Shift+C"));
    CHECK(QGuiApplication::clipboard()->image().size() == QSize(3200, 1800));
}

TEST_CASE_METHOD(LiveWindow, "A saved trace opens as a recording, and runs only when asked", "[window]") {
    const TempFolder folder;
    const QString path = qt((folder / "mine.ggtrace").string());
    type("N", "64");
    QTimer::singleShot(0, &window, [&] {
        auto* name = window.findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
        name->setText(path.chopped(8));
        QTest::keyClick(name, Qt::Key_Return);
    });
    press(QKeySequence("Ctrl+Shift+S"));
    type("N", "512");

    QMenu& recent = *action("Open recent").menu();
    emit recent.aboutToShow();
    recent.actions().at(0)->trigger();
    REQUIRE(QTest::qWaitFor([&] { return session.runs.isRecording(); }));
    CHECK(shown().grid == Dim3{4, 4});
    CHECK(!slider("N").isEnabled());
    click("Run again");
    settle();
    CHECK(slider("N").isEnabled());

    writeFile(path.toStdString(), "not a trace");
    recent.actions().at(0)->trigger();
    REQUIRE(QTest::qWaitFor([&] { return window.findChild<QMessageBox*>() != nullptr; }));
    CHECK_THAT(window.findChild<QMessageBox*>()->text().toStdString(), has("not a Gridglass trace"));
    CHECK(shown().grid == Dim3{4, 4});
}

TEST_CASE_METHOD(LiveWindow, "The export dialog offers all views as a web page", "[window]") {
    const TempFolder folder;
    type("N", "64");
    QTimer::singleShot(0, &window, [&] {
        QTimer::singleShot(0, &window, [&] {
            REQUIRE(eventually([&] { return window.findChild<QFileDialog*>() != nullptr; }));
            auto* name = window.findChild<QFileDialog*>()->findChild<QLineEdit*>("fileNameEdit");
            name->setText(qt((folder / "mine").string()));
            QTest::keyClick(name, Qt::Key_Return);
        });
        for (auto* button : QApplication::activeModalWidget()->findChildren<QPushButton*>())
            if (button->text().contains("web")) button->click();
    });
    press(QKeySequence("Ctrl+Shift+E"));
    REQUIRE(eventually([&] { return window.statusBar()->currentMessage().startsWith("Saved"); }));
    CHECK_THAT(readFile(folder / "mine.html"), has("<title>madeUp</title>") && has(R"("id":"schedule")"));
}

TEST_CASE_METHOD(LiveWindow, "An open list marks its current entry", "[window]") {
    auto& list = find<QComboBox>("Lesson");
    list.showPopup();
    QAbstractItemView& view = *list.view();
    const QImage entry =
        view.viewport()->grab(view.visualRect(view.currentIndex()) & view.viewport()->rect()).toImage();
    CHECK(entry.pixelColor(entry.width() - 8, entry.height() / 2).saturation() > 100);
    list.hidePopup();
}

TEST_CASE_METHOD(LiveWindow, "The theme and the layout are remembered", "[window]") {
    press(QKeySequence("Ctrl+D"));
    const Theme* chosen = &session.view.theme();
    drag(*find<SchedulePage>("Schedule").splitters().back()->handle(1), {0, -200});
    window.close();
    const WindowDriver again({}, madeUpGpu());
    CHECK(&again.session.view.theme() == chosen);
    const auto sizes = again.find<SchedulePage>("Schedule").splitters().back()->sizes();
    CHECK(sizes[0] < sizes[1]);
}

/// The real simulator, on a computer with no GPU.
struct WindowWithoutGpu : WindowDriver {
    WindowWithoutGpu()
        : WindowDriver({}, Backend{[] { return Runner::Gpus{{}, "there is no driver"}; },
                                   [runner = std::make_shared<Runner>()](const auto&... arguments) {
                                       return runner->run(arguments...).trace;
                                   }}) {}
};

TEST_CASE_METHOD(WindowWithoutGpu, "With no GPU, a lesson is simulated on any preset, and its recording is at hand",
                 "[window]") {
    open("lesson:matrix-add");
    CHECK(text("Where the picture comes from") == "● Simulated");
    CHECK(session.runs.current()->trace.device.id == "sim:h100");
    CHECK_THAT(text("Verdict"), has("is right"));

    QTest::keyClick(&find<QComboBox>("Device"), Qt::Key_Home);
    settle();
    CHECK(session.runs.current()->schedule.smsUsed() == 80);
    CHECK_THAT(text("How the numbers were found"), has("register count is an estimate"));

    action("Show this step as measured on a real GPU").trigger();
    REQUIRE(QTest::qWaitFor([&] { return session.runs.isRecording(); }));
    CHECK(text("Where the picture comes from") == "● Measured");
    CHECK(find<QComboBox>("Device").currentText().endsWith("132 SMs, recorded"));
}

TEST_CASE_METHOD(WindowWithoutGpu, "A long launch shows its progress, and can be cancelled or estimated", "[window]") {
    const auto waitForProgress = [&] {
        REQUIRE(QTest::qWaitFor([&] { return text("Progress").ends_with("left"); }, 60'000));
    };
    auto spec = openSource("lesson:matrix-multiply");
    spec.set("N", "2048");
    session.runs.open(spec);
    waitForProgress();
    QTest::mouseClick(&find("Cancel"), Qt::LeftButton);
    CHECK(text("Problem") == "Cancelled.");
    CHECK(!find("Progress").isVisible());

    press(Qt::Key_F5);
    waitForProgress();
    QTest::mouseClick(&find("Estimate from a sample"), Qt::LeftButton);
    settle();
    CHECK(text("Where the picture comes from") == "● Simulated, estimate");
    CHECK_THAT(text("Warning"), has("of 16,384 blocks ran"));
    CHECK(text("Verdict").empty());

    type("N", "512");
    QTest::mouseClick(&find("Run every block"), Qt::LeftButton);
    settle();
    CHECK_THAT(text("Verdict"), has("is right"));
}

TEST_CASE_METHOD(LiveWindow, "The screen shows what would be exported, at any scale", "[window]") {
    const QColor background = session.view.theme().card;
    for (const double ratio : {1.0, 1.5, 2.0}) {
        for (const char* name : {"grid", "gpu", "timeline", "hierarchy"}) {
            auto& view = find<FigureView>(name);
            const QImage screen = imageOf(view.drawList(), view.size(), ratio, background);
            QImage painted = screen.copy();
            painted.fill(background);
            QPainter painter(&painted);
            paint(painter, view.drawList());
            CAPTURE(name, ratio);
            CHECK(shareDifferent(screen, painted, 64) < 0.005);
        }
    }
}

TEST_CASE("A thin curve on the screen is the one that would be exported", "[window]") {
    DrawList list;
    list.clipTo(QRectF(0, 0, 180, 60));
    for (const double x : {10.0, 60.0, 199.0}) {
        QPainterPath path({10, 5});
        path.cubicTo({10, 27}, {x, 33}, {x, 55});
        list.add(Outline{path, QPen(Qt::black, 1.5, Qt::SolidLine, Qt::FlatCap), Qt::NoBrush});
    }
    const QImage screen = imageOf(list, {200, 60}, 2, Qt::white);
    QImage painted = screen.copy();
    painted.fill(Qt::white);
    CHECK(shareDifferent(screen, painted, 64) > 0.02);
    QPainter painter(&painted);
    paint(painter, list);
    CHECK(shareDifferent(screen, painted, 64) < 0.001);
}

TEST_CASE_METHOD(LiveWindow, "A wrapping label looks as QLabel would", "[window]") {
    const QString words =
        "Warps of 32 threads take each step together, so a block of 13 leaves lanes idle.\nFix: a & b";
    for (const char* role : {"body", "caution", "small"}) {
        const std::array<QLabel*, 2> labels{plainLabel(role, words, true), plainLabel(role, words)};
        for (QLabel* label : labels) {
            label->setParent(&window);
            label->setWordWrap(true);
            label->ensurePolished();
            label->resize(200, label->heightForWidth(200));
        }
        CAPTURE(role);
        REQUIRE(labels[0]->size() == labels[1]->size());
        CHECK(shareDifferent(labels[0]->grab().toImage(), labels[1]->grab().toImage(), 64) < 0.005);
    }
}

} // namespace
} // namespace gg::test
