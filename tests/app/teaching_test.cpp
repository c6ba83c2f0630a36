#include "app/figures/block_colours.h"
#include "app/window/pages/compare_page.h"
#include "app/window/shell/export_dialog.h"
#include "app/window/widgets/figure_view.h"
#include "core/base/process.h"
#include "tests/support/catch.h"
#include "tests/support/classroom.h"
#include "tests/support/drawn.h"
#include "tests/support/fixtures.h"

#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

#include <clocale>

namespace gg::test {
namespace {

TEST_CASE_METHOD(Classroom, "A learner predicts, makes the change by slider or by edit, and sees the answer",
                 "[window]") {
    window.openLesson(openLesson("lesson:vector-add"));
    REQUIRE(eventually([&] { return isUp("Choice 2"); }));
    CHECK_THAT(words("The lesson"), has("Here 4 blocks of 256 threads add 1,000 pairs"));
    click("Choice 2");
    type("Block x", "320");
    CHECK(words("Answer").empty());
    type("Block x", "384");
    CHECK_THAT(answer(), has("3 blocks of 384 make 1,152"));
    CHECK(words("Your prediction") == "You predicted: 1,000\nThe answer: 1,152");
    CHECK_THAT(words("Remark"), has("Simulated"));

    click("Next step");
    click("Choice 2");
    std::string source = session.document.spec().source.text;
    find<QsciScintilla>("Source code").setText(qt(source.erase(source.find("if (i < n)"), 10)));
    CHECK_THAT(answer(), has("24 elements behind the end"));
    CHECK((find("data").isVisible() && !session.document.hasEdits()));

    click("See it measured");
    CHECK(eventually([&] { return words("Remark").starts_with("Measured on NVIDIA H100"); }));
    CHECK(session.view.pinned()->trace.origin == Origin::Measured);
}

TEST_CASE_METHOD(Classroom, "A teacher's words stay text, a borrowed device goes back, and a false answer is not given",
                 "[window]") {
    session.files.open(qt(fixture("formats/version-2.toml").string()));
    REQUIRE(eventually([&] { return isUp("Choice 1"); }));
    CHECK(words("The lesson") == "<img src=x> 80 blocks & { code }");
    CHECK_THAT(words("A common belief"), has("A <i>belief</i>"));
    click("Choice 2");
    click("Do it for me");
    CHECK(answer() == "2 warps on NVIDIA T4, 100% more.");
    CHECK(find("compare").isVisible());

    click("Next step");
    click("Choice 1");
    CHECK(session.devices.current() == "sim:h100");
    press(Qt::Key_F5);
    CHECK(eventually([&] { return words("Remark").starts_with("On this device it comes out otherwise"); }));
    CHECK(words("Answer").empty());
}

TEST_CASE("A lesson may name each figure and each colouring") {
    const TempFolder folder;
    writeFile(folder / "k.cu", "");
    const auto stepWith = [&](const char* key, const std::string& id) {
        writeFile(folder / "l.toml", fmt::format("source = 'k.cu'\ngrid = 1\nblock = 1\n[[step]]\nquestion = "
                                                 "'Q'\nchoices = [1, 2]\nright = 1\ntry = 'T'\nanswer = 'A'\n{} = '{}'",
                                                 key, id));
        return readLesson(folder / "l.toml").steps.at(0);
    };
    for (const FigureKind* kind : figures::all) CHECK(stepWith("view", kind->id).view == kind->id);
    for (const auto& name : colouringNames) CHECK(stepWith("colour", name.id).colouring == name.id);
}

TEST_CASE_METHOD(Classroom, "A pinned run stands beside the next on one time scale, and beside a measured one",
                 "[window]") {
    open("lesson:waves");
    press(QKeySequence("Ctrl+P"));
    const auto pinnedNs = static_cast<double>(session.runs.current()->schedule.durationNs());
    type("BLOCKS", "100");
    CHECK(session.view.pinned()->schedule.blockCount() == 1200);
    press(QKeySequence("Ctrl+End"));
    CHECK(session.view.state().playheadNs == pinnedNs);
    press(QKeySequence("Ctrl+2"));
    CHECK(session.view.state().playheadNs < pinnedNs);

    press(QKeySequence("Ctrl+9"));
    click("Model and GPU");
    settle();
    // A GPU runs the launch anew, beside the simulator's run. Without one, the lesson's recording is pinned.
    const bool hasGpu = !std::ranges::all_of(session.devices.all(), &DeviceInfo::isPreset);
    CHECK(session.view.pinned()->trace.origin == (hasGpu ? Origin::Simulated : Origin::Measured));
    CHECK(session.runs.current()->trace.origin == (hasGpu ? Origin::Measured : Origin::Simulated));
    CHECK(session.view.pinned()->launch.shape == session.runs.current()->launch.shape);
}

TEST_CASE_METHOD(Classroom, "A sweep can be cancelled, and its points open their runs", "[window]") {
    open("lesson:vector-add");
    press(QKeySequence("Ctrl+8"));
    const auto sweep = [&](const QString& values) {
        find<QLineEdit>("The values, with commas between them").setText(values);
        click("Sweep");
    };
    sweep(QString("1,").repeated(50) + "1");
    click("Cancel");
    CHECK(text("How the sweep stands").starts_with("0 of 51 done"));
    sweep("32,,");
    CHECK_THAT(text("How the sweep stands"), has("is missing"));

    sweep("128, 256, 384, 2000");
    REQUIRE(eventually([&] { return text("How the sweep stands").starts_with("4 of 4 done"); }));
    CHECK_THAT(text("How the sweep stands"), has("✗ block.x = 2000"));
    QTest::keyClick(&find<PointedView>("Time"), Qt::Key_Right);
    CHECK(session.runs.current()->launch.shape.block.x == 128);
    for (int x = find<PointedView>("Occupancy").width(); x > 0 && session.runs.current()->launch.shape.block.x == 128;
         x -= 8)
        QTest::mouseClick(&find<PointedView>("Occupancy"), Qt::LeftButton, {}, {x, 60});
    CHECK(session.runs.current()->launch.shape.block.x == 384);
    type("N", "768");
    CHECK(session.runs.current()->launch.shape.grid.x == 2);
}

TEST_CASE_METHOD(Classroom, "The export dialog previews the figure and saves it", "[window]") {
    const TempFolder folder;
    open("lesson:waves");
    QTimer::singleShot(0, &window, [&] {
        const auto preview = [&] { return find<QLabel>("Preview").pixmap().toImage(); };
        find<QComboBox>("Figure").setCurrentText("Device");
        find<QComboBox>("Format").setCurrentText("GIF animation");
        CHECK(!find("Save…").isEnabled());
        find<QComboBox>("Format").setCurrentText("SVG drawing");
        find<QComboBox>("Size").setCurrentText("Paper: full width, 170 mm");
        CHECK(!preview().allGray());
        find<QComboBox>("Theme").setCurrentText("Greyscale");
        CHECK(preview().allGray());
        auto* namer = new QTimer(&window);
        QObject::connect(namer, &QTimer::timeout, [&, namer] {
            auto* name = window.findChild<QLineEdit*>("fileNameEdit");
            if (!name) return;
            namer->stop();
            name->setText(qt((folder / "figure").string()));
            QTest::keyClick(name, Qt::Key_Return);
        });
        namer->start(10);
        QTest::mouseClick(&find("Save…"), Qt::LeftButton);
    });
    press(QKeySequence("Ctrl+Shift+E"));
    CHECK_THAT(readFile(folder / "figure.svg"), has("width=\"170mm\"") && has("Hopper"));
}

TEST_CASE_METHOD(Classroom, "A presentation is worked by keys", "[window]") {
    window.openLesson(openLesson("lesson:waves"));
    REQUIRE(eventually([&] { return isUp("Choice 1"); }));
    press(Qt::Key_F9);
    QWidget& screen = find("Presentation");
    CHECK(screen.size() == screen.screen()->size());
    CHECK_THAT(text("The lesson's words"), has("C. Half as long again"));
    QTest::keyClick(&screen, Qt::Key_Home);
    QTest::keyClick(&screen, Qt::Key_Right);
    CHECK(session.view.state().playheadNs == static_cast<double>(session.runs.current()->schedule.durationNs()) / 20);
    const QImage before = find("presented").grab().toImage();
    QTest::keyClick(&screen, Qt::Key_Down);
    CHECK(find("presented").grab().toImage() != before);
    for (int times = 0; times < 2; ++times) QTest::keyClick(&screen, Qt::Key_PageDown);
    CHECK(eventually([&] { return text("The lesson's words").find("The extra block waits") != std::string::npos; }));
    QTest::keyClick(&screen, Qt::Key_Escape);
    CHECK(!screen.isVisible());
}

TEST_CASE_METHOD(Classroom, "Terms are explained on hover, and keys do what the pointer does", "[window]") {
    open("lesson:waves");
    auto& grid = find<FigureView>("grid");
    QPoint legend(0, grid.height() - 28);
    while (legend.x() < grid.width() && !grid.textAt(legend).text.startsWith("wave")) legend.rx() += 2;
    CHECK_THAT(tipAt(grid, legend), has("<b>wave</b>: As many blocks"));
    CHECK_THAT(tipAt(*grid.parentWidget()->findChild<QLabel*>(), {5, 5}), has("<b>grid</b>"));

    const BlockId first = session.view.state().selection.block.value();
    for (const auto key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Return}) QTest::keyClick(&grid, key);
    CHECK(session.view.state().selection.block == first + 2);
    QTest::keyClick(&grid, Qt::Key_Plus);
    CHECK(session.view.state().grid.zoom > 1);
    const QPointF centre = session.view.state().grid.centre;
    QTest::keyClick(&grid, Qt::Key_Right, Qt::ShiftModifier);
    CHECK(session.view.state().grid.centre.x() > centre.x());
}

TEST_CASE_METHOD(Classroom, "On every page, Tab reaches every control and figure, and each has a name", "[window]") {
    open("lesson:waves");
    for (const QChar key : QString("123456789GL")) {
        const char page = key.toLatin1();
        press(QKeySequence(QString("Ctrl+%1").arg(key)));
        QSet<QWidget*> reached;
        for (int presses = 0; presses < 90; ++presses) {
            QWidget* focus = QApplication::focusWidget();
            REQUIRE(focus);
            reached << focus;
            QTest::keyClick(focus, Qt::Key_Tab,
                            qobject_cast<QsciScintilla*>(focus) ? Qt::ControlModifier : Qt::NoModifier);
        }
        for (QWidget* widget : window.centralWidget()->findChildren<QWidget*>()) {
            const bool isControl = qobject_cast<QAbstractButton*>(widget) || qobject_cast<QSlider*>(widget) ||
                                   qobject_cast<QComboBox*>(widget) || dynamic_cast<PointedView*>(widget);
            CAPTURE(page, widget->metaObject()->className(), widget->accessibleName().toStdString());
            if (isControl && widget->isVisible() && widget->isEnabled()) CHECK(reached.contains(widget));
            if (reached.contains(widget))
                CHECK(!QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty());
        }
    }
}

/// A language that puts a mark before each text, made from the template that translators get.
class MarkedLanguage {
public:
    MarkedLanguage() {
        const auto [exitCode, output] =
            runCommand({"bash", "-ec", R"(cd "$1"; mkdir -p xx/LC_MESSAGES; cp -r /usr/lib/locale/C.utf8 xx.utf8
            "$2/../translations/extract" | msgen - | msgfilter --keep-header sed '$s/$/¤/' | msgfmt -o xx/LC_MESSAGES/gridglass.mo -)",
                        "-", folder_ / "", canonical(fixture(""))});
        INFO(output);
        REQUIRE(exitCode == 0);
        qputenv("LOCPATH", (folder_ / "").c_str());
        useCatalogsIn(folder_ / "");
        REQUIRE(std::setlocale(LC_MESSAGES, "xx.utf8"));
    }
    ~MarkedLanguage() {
        std::setlocale(LC_MESSAGES, "C");
        qunsetenv("LOCPATH");
    }

private:
    TempFolder folder_;
};

TEST_CASE("All words in the window and its figures go through the catalog", "[window]") {
    const MarkedLanguage language;
    Classroom room;
    room.session.files.open(qt(dataPath("resources/lessons/recordings/transpose-1-after.ggtrace").string()));
    REQUIRE(eventually([&] { return room.session.runs.isRecording() && room.session.devices.gpus(); }));

    QStringList texts;
    for (const QWidget* widget : room.window.findChildren<QWidget*>()) {
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->textFormat() == Qt::PlainText)
            texts << label->text();
        if (const auto* button = qobject_cast<const QAbstractButton*>(widget)) texts << button->text();
        if (!widget->objectName().startsWith("Scroll")) // Those are Qt's own.
            texts << widget->accessibleName() << QTextDocumentFragment::fromHtml(widget->toolTip()).toPlainText();
    }
    for (const QAction* action : room.window.findChildren<QAction*>()) texts << action->text();
    for (const FigureKind* kind : figures::all) {
        texts << kind->title() << kind->note(*room.session.runs.current(), room.session.view.state());
        if (!kind->draw || kind == &figures::source || kind == &figures::machine) continue;
        const DrawList list = drawn(*kind, *room.session.runs.current(), room.session.view.state());
        static const QRegularExpression wrapping(R"((?<=[a-z])\|(?=[a-z][^|]* [^|]*¤))");
        texts << qt(allText(list)).replace(wrapping, " ").split('|');
        for (const auto& [box, hit] : list.targets) texts << hit.tip;
    }
    texts.removeDuplicates();
    CHECK(texts.filter("¤").size() > 300);

    const auto* starters = room.window.findChild<QMenu*>("starters");
    const LessonText& lesson = room.session.document.spec().lesson;
    texts.removeAll(qt(lesson.title));
    texts.removeAll(qt(lesson.summary));
    for (const QAction* starter : starters->actions()) texts.removeAll(starter->text());

    // What is left may be the lesson's, the kernel's or a unit, but no words of the program's.
    const QString own =
        qt(readFile(dataPath("resources/lessons/16-transpose.toml")) + room.session.document.spec().source.text) +
        " Hopper";
    for (const QString& text : texts)
        for (const auto& word :
             QRegularExpression("[A-Za-z][a-z]{3,}").globalMatch(text.contains("¤") ? QString() : text))
            if (!own.contains(word.captured()) || (text == word.captured() && text[0].isUpper() && text != "Hopper"))
                FAIL_CHECK(text.toStdString());
}

// Not a test of CI's: with TOUR=FOLDER, `app-tests [tour]` takes the whole course, and leaves pictures to look at.
TEST_CASE("Take every step in a small, light window and in a large, dark one", "[.][tour]") {
    Classroom room(qEnvironmentVariable("TOUR_DEVICE", "sim:h100").toStdString());
    const auto shoot = [&](const QString& name) {
        CHECK(eventually([&] { return !room.session.stepping.isBusy() && !room.session.playback.isPlaying(); }));
        for (const auto& [size, theme] :
             {std::pair{QSize(1280, 720), &Theme::light()}, {{1920, 1080}, &Theme::dark()}}) {
            room.window.resize(size);
            room.session.view.setTheme(*theme);
            QTest::qWait(60);
            CAPTURE(name.toStdString());
            CHECK(room.window.size() == size);
            const QScrollBar& bar = *room.find<QScrollArea>("The lesson's step").verticalScrollBar();
            CHECK(eventually([&] { return bar.maximum() == 0; }));
            room.window.grab().save(QString("%1/%2-%3-%4.png")
                                        .arg(qEnvironmentVariable("TOUR", "."), name)
                                        .arg(size.height())
                                        .arg(theme == &Theme::dark() ? "dark" : "light"));
        }
        room.window.resize(1280, 720);
    };
    for (int number = 1; const Lesson& lesson : builtInCourse().lessons) {
        const QString id = QString("%1").arg(number++, 2, 10, QChar('0'));
        if (!id.contains(QRegularExpression(qEnvironmentVariable("TOUR_LESSONS")))) continue;
        room.window.openLesson(lesson);
        for (int step = 1; const LessonStep& own : lesson.steps) {
            if (own.runsProgram) room.click("Run the program");
            REQUIRE(eventually([&] { return room.isUp("Choice 1") && !room.session.engine.isBusy(); }));
            shoot(id + QString("-%1a").arg(step));
            room.click("Choice 1");
            room.click("Do it for me");
            CHECK(!room.answer().empty());
            CHECK(eventually([&] { return !room.session.sweeper.isBusy(); }));
            shoot(id + QString("-%1b").arg(step));
            if (step++ < std::ssize(lesson.steps)) room.click("Next step");
        }
    }
}

} // namespace
} // namespace gg::test
