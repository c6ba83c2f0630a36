#include "app/window/shell/main_window.h"

#include "app/figures/block_colours.h"
#include "app/window/homework_panel/homework_panel.h"
#include "app/window/shell/note_actions.h"
#include "app/window/shell/top_bar.h"
#include "app/window/shell/workspace.h"
#include "app/window/teaching/presentation.h"
#include "app/window/widgets/dialogs.h"
#include "app/window/widgets/style.h"
#include "core/device/presets.h"

#include <QCloseEvent>
#include <QMenu>
#include <QMessageBox>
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
      workspace_(new Workspace(session, *pages_, tutor_, glossary_, *topBar_->pages)) {
    setAcceptDrops(true);
    setWindowTitle("Gridglass");
    setWindowIcon(QIcon(qt(dataPath("resources/icons/gridglass.svg").string())));

    connect(topBar_->exportButton, &QPushButton::clicked, this, [this] { files_.exportAtOnce(pages_->pageSheet()); });
    connect(topBar_->exportMore, &QPushButton::clicked, this, [this] { files_.exportWithDialog(pages_->pageSheet()); });

    auto* body = new QHBoxLayout;
    body->setContentsMargins(10, 10, 10, 0);
    body->addWidget(workspace_);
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
    addHomework();
    connect(&session.view, &View::themeChanged, this, [this] { applyTheme(session_.view.theme()); });
    connect(&session.document, &Document::changed, this,
            [this] { setWindowTitle(qt(session_.document.spec().source.name) + " – Gridglass"); });
    connect(pages_->figure, &FigurePage::notesWanted, this, [this] { editNotes(session_.document, *this); });
    session.document.mayDropNotes = [this] { return mayDropNotes(); };
    connect(&session_.devices, &Devices::presetRemembered, this, [this](const QString& id) {
        statusBar()->showMessage(
            qi18n("The preset {} is now your GPU, also when Gridglass next opens. Lessons on the toy GPU stay there.",
                  id),
            20000);
    });
    restoreLayout();
    pages_->schedule->grid().setFocus();
    reportCourseProblems();
}

void MainWindow::followTutor() {
    connect(&tutor_, &Tutor::answered, this, [this] {
        if (!workspace_->showsLesson())
            statusBar()->showMessage(qi18n("The step's answer is ready on the Lesson tab."), 10000);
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

void MainWindow::addHomework() {
    workspace_->addSideCard(new HomeworkPanel(session_, coursework_));
    connect(&coursework_, &Coursework::opening, this, &MainWindow::recoverEdits);
    connect(&coursework_, &Coursework::opened, this, &MainWindow::startCoding);
    connect(&coursework_, &Coursework::failed, this, [this](const QString& why) { showWarning(this, why); });
}

void MainWindow::startCoding() {
    pages_->code->showResults();
    workspace_->showPage(pages_->code);
}

void MainWindow::reportCourseProblems() {
    QStringList problems = glossary_.problems;
    for (const std::string& problem : tutor_.course().problems) problems << qt(problem);
    if (!problems.isEmpty())
        showWarning(this, qi18n("Some files of the course were left out.") + '\n' + problems.mid(0, 8).join('\n'));
}

bool MainWindow::recoverEdits(const Source& source) {
    if (!pages_->code->source->recover(source)) return false;
    workspace_->showPage(pages_->code);
    return true;
}

bool MainWindow::saveLaunch() {
    const bool isSourceSaved = !session_.document.hasEdits() && !session_.document.spec().source.folder.empty();
    return (isSourceSaved || pages_->code->source->save()) && files_.saveLaunchAs();
}

bool MainWindow::mayDropNotes() {
    const int answer = QMessageBox::question(this, "Gridglass", qi18n("Save the launch, with your title and notes?"),
                                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveLaunch());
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
    } else if (dynamic_cast<HeaderNote*>(child)) {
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
    auto* view = dynamic_cast<PointedView*>(childAt(event->pos()));
    const QString id = view ? view->sheet() : "";
    if (!view || std::ranges::count(pages_->sheets(), id, &SheetSource::id) == 0) return;
    QMenu menu;
    const auto run = session_.runs.current();
    if (const auto subject = view->subjectAt(view->mapFrom(this, event->pos())); subject && run)
        addNoteActions(menu, session_.document, *subject, run->launch.shape.grid, *this);
    menu.addAction(qi18n("Title and notes…"), this, [&] { editNotes(session_.document, *this); });
    menu.addSeparator();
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

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!session_.document.dropNotes() || !pages_->code->source->mayLeave()) return event->ignore();
    QSettings settings;
    settings.setValue("dark", &session_.view.theme() == &Theme::dark());
    settings.setValue("colouring", colouringNames[static_cast<std::size_t>(session_.view.state().colouring)].id);
    settings.setValue("geometry", saveGeometry());
    for (const Splitter* splitter : workspace_->splitters()) splitter->remember();
    event->accept();
}

} // namespace gg
