#include "app/window/shell/main_window.h"

#include "app/figures/block_colours.h"
#include "app/render/gl_quads.h"
#include "app/window/launch_panel/launch_panel.h"
#include "app/window/shell/top_bar.h"
#include "app/window/teaching/lesson_panel.h"
#include "app/window/teaching/pointing.h"
#include "app/window/teaching/presentation.h"
#include "app/window/widgets/dialogs.h"
#include "app/window/widgets/style.h"
#include "core/device/presets.h"

#include <QCloseEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <QTabBar>
#include <QToolTip>

namespace gg {

MainWindow::MainWindow(Session& session)
    : session_(session), tutor_(session), pages_(new Pages(session)), files_(session, *pages_, *this),
      topBar_(new TopBar(session, tutor_)), presentation_(new Presentation(session, *pages_, tutor_, this)),
      launchPanel_(new LaunchPanel(session)),
      side_(new Splitter("sideRows", Qt::Vertical,
                         {{new LessonPanel(session, tutor_, glossary_), 53}, {launchPanel_, 47}})) {
    setAcceptDrops(true);
    setWindowTitle("Gridglass");
    setWindowIcon(QIcon(qt(dataPath("resources/icons/gridglass.svg").string())));

    for (const Page* page : pages_->all()) topBar_->pages->addTab(page->title());
    topBar_->pages->setCurrentIndex(pages_->currentIndex());
    connect(topBar_->pages, &QTabBar::currentChanged, pages_, &Pages::setCurrentIndex);
    connect(pages_, &Pages::currentChanged, topBar_->pages, &QTabBar::setCurrentIndex);
    connect(topBar_->exportButton, &QPushButton::clicked, this, [this] { files_.exportAtOnce(pages_->pageSheet()); });
    connect(topBar_->exportMore, &QPushButton::clicked, this, [this] { files_.exportWithDialog(pages_->pageSheet()); });

    auto* body = new QHBoxLayout;
    body->setContentsMargins(10, 10, 10, 0);
    body->setSpacing(10);
    body->addWidget(side_);
    body->addWidget(pages_, 1);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(topBar_);
    column->addLayout(body, 1);
    statusBar()->setSizeGripEnabled(false);

    addFileMenu();
    addLaunchMenu();
    addLessonMenu();
    addViewMenu();
    addPlayMenu();
    addHelpMenu();
    followTutor();
    connect(&session.view, &View::themeChanged, this, [this] { applyTheme(session_.view.theme()); });
    connect(&session.document, &Document::changed, this,
            [this] { setWindowTitle(qt(session_.document.spec().source.name) + " – Gridglass"); });
    // OpenGL is slow to start, and this thread has nothing to do while the first kernel compiles.
    connect(&session.devices, &Devices::gpusFound, this, &GlQuads::shared, Qt::QueuedConnection);
    const auto playIfDue = [this] {
        if (!session_.runs.current() || !std::exchange(playsNextRun_, false)) return;
        session_.playback.seek(0);
        session_.playback.setPlaying(true);
    };
    connect(&session.runs, &Runs::changed, this, playIfDue, Qt::QueuedConnection);
    restoreLayout();
    pages_->schedule->grid().setFocus();
    reportCourseProblems();
}

void MainWindow::followTutor() {
    connect(&tutor_, &Tutor::predicted, this,
            [this] { launchPanel_->scrollToControl(controlMovedBy(*tutor_.step())); });
    connect(&tutor_, &Tutor::asked, this, [this] { pointAtQuestion(*tutor_.step(), session_, *pages_); });
    connect(&tutor_, &Tutor::answered, this, [this] {
        const QString view = pointAtAnswer(*tutor_.step(), *tutor_.before(), session_, *pages_);
        spotlight(view);
        if (presentation_->isVisible()) presentation_->present(view);
    });
    connect(&tutor_, &Tutor::started, this, [this] {
        spotlight({});
        launchPanel_->scrollToTop();
        const QString view = sheetForQuestion(tutor_.step());
        if (presentation_->isVisible())
            presentation_->present(view);
        else if (view == "program")
            pages_->setCurrentWidget(pages_->code); // The learner should read a program before running it.
        else
            pages_->turnTo(view);
    });
    connect(&tutor_, &Tutor::failed, this, [this](const QString& why) { showWarning(this, why); });
    connect(&tutor_, &Tutor::courseChanged, this, [this] {
        glossary_ = Glossary(allLessonFolders());
        reportCourseProblems();
    });
    connect(pages_->compare, &ComparePage::recordingWanted, this, [this] {
        if (!tutor_.hasRecording() || tutor_.step()->runsProgram)
            return showWarning(this,
                               qi18n("There is no GPU to measure this launch on. Open a trace from one, or a lesson."));
        tutor_.showRecording();
        if (!session_.runs.isRecording()) return;
        session_.view.pin(session_.runs.current());
        session_.runs.runOn(presetLike(session_.runs.current()->trace.device));
    });
}

/// Frames the card of the view with this sheet, in place of the one before.
void MainWindow::spotlight(const QString& sheet) {
    if (spotlit_) setRole(*spotlit_, "");
    if (sheet == figures::occupancy.id) launchPanel_->scrollToOccupancy();
    const PointedView* view = pages_->current().view(sheet);
    spotlit_ = view ? dynamic_cast<Card*>(view->parentWidget()) : nullptr;
    if (spotlit_) setRole(*spotlit_, "spotlit");
}

void MainWindow::reportCourseProblems() {
    QStringList problems = glossary_.problems;
    for (const std::string& problem : tutor_.course().problems) problems << qt(problem);
    if (!problems.isEmpty())
        showWarning(this, qi18n("Some files of the course were left out.") + '\n' + problems.mid(0, 8).join('\n'));
}

void MainWindow::resumeCourse() {
    const QVariant last = QSettings().value("lesson");
    const Lesson* lesson = tutor_.course().find(last.toString().toStdString());
    playsNextRun_ = !last.isValid();
    if (lesson || !tutor_.course().lessons.empty()) tutor_.open(lesson ? *lesson : tutor_.course().lessons[0]);
}

bool MainWindow::recoverEdits(const Source& source) {
    if (!pages_->code->source->recover(source)) return false;
    pages_->setCurrentWidget(pages_->code);
    return true;
}

/// A tooltip that no widget has answered looks the words under the pointer up in the glossary.
bool MainWindow::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QMainWindow::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QWidget* child = childAt(help->pos());
    QString tip;
    if (auto* view = dynamic_cast<PointedView*>(child)) {
        const auto [text, position] = view->textAt(view->mapFrom(this, help->pos()));
        tip = glossary_.tipAt(text, position);
    } else if (const auto* label = qobject_cast<QLabel*>(child); label && label->textFormat() == Qt::PlainText) {
        tip = glossary_.tipsFor(label->text());
    } else if (dynamic_cast<Note*>(child)) {
        tip = glossary_.tipsFor(child->accessibleName());
    }
    QToolTip::showText(help->globalPos(), tip, this, QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
    return true;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) { session_.files.open(event->mimeData()->urls().value(0).toLocalFile()); }

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
    const auto* view = dynamic_cast<PointedView*>(childAt(event->pos()));
    const QString id = view ? view->sheet() : "";
    if (std::ranges::count(pages_->sheets(), id, &SheetSource::id) == 0) return;
    QMenu menu;
    menu.addAction(qi18n("Export…"), this, [&] { files_.exportWithDialog(id); });
    menu.addAction(qi18n("Copy as image"), this, [&] { files_.copyFigure(id); });
    menu.addAction(qi18n("Present"), this, [&] { presentation_->present(id); });
    menu.exec(event->globalPos());
}

void MainWindow::restoreLayout() {
    const QSettings settings;
    // The desktop's own colours, before ours replace them, say which theme the user likes.
    const bool dark = settings.value("dark", palette().window().color().lightness() < 128).toBool();
    session_.view.setTheme(dark ? Theme::dark() : Theme::light());
    for (const auto& name : colouringNames)
        if (settings.value("colouring") == name.id)
            session_.view.change([&](ViewState& view) { view.colouring = name.colouring; });
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(screen()->availableSize().boundedTo(QSize(1600, 900).expandedTo(screen()->availableSize() * 0.7)));
}

std::vector<Splitter*> MainWindow::splitters() const {
    std::vector all{side_};
    for (const Page* page : pages_->all()) all.insert(all.end(), page->splitters().begin(), page->splitters().end());
    return all;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!pages_->code->source->mayLeave()) return event->ignore();
    QSettings settings;
    settings.setValue("dark", &session_.view.theme() == &Theme::dark());
    settings.setValue("colouring", colouringNames[static_cast<std::size_t>(session_.view.state().colouring)].id);
    settings.setValue("geometry", saveGeometry());
    for (const Splitter* splitter : splitters()) splitter->remember();
    event->accept();
}

} // namespace gg
