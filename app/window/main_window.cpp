#include "app/window/main_window.h"

#include "app/figures/block_colours.h"
#include "app/render/gl_quads.h"
#include "app/window/compare_page.h"
#include "app/window/launch_panel.h"
#include "app/window/lesson_panel.h"
#include "app/window/presentation.h"
#include "app/window/schedule_page.h"
#include "app/window/source_card.h"
#include "app/window/style.h"
#include "app/window/top_bar.h"
#include "core/device/presets.h"

#include <QtWidgets>

namespace gg {
namespace {

/// The name of the slider that a step moves, if it moves one.
QString sliderOf(const LessonStep& step) {
    const LaunchSpec &before = step.before.spec, &after = step.after.spec;
    for (const Variable& variable : after.variables)
        if (const Variable* old = before.variable(variable.name); old && old->value != variable.value)
            return after.block[0] == variable.name ? "block.x" : qt(variable.name);
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (before.block[axis] != after.block[axis]) return QString("block.") + axisNames[axis];
    return before.shared != after.shared ? "shared" : before.grid != after.grid ? "gridFollows" : "chevrons";
}

QScrollArea* scrollAreaOf(QWidget* widget) {
    while (widget && !qobject_cast<QScrollArea*>(widget)) widget = widget->parentWidget();
    return qobject_cast<QScrollArea*>(widget);
}

void scrollTo(QWidget* widget) {
    if (QScrollArea* area = scrollAreaOf(widget)) area->ensureWidgetVisible(widget, 0, 40);
}

/// A question has one run, so it is asked with the step's figure alone.
QString questionView(const LessonStep* step) {
    return !step || step->view == "sweep" || step->view == figures::placement.id ? "schedule" : qt(step->view);
}

} // namespace

MainWindow::MainWindow(Session& session)
    : session_(session), playback_(session), tutor_(session), pages_(new Pages(session, playback_)),
      files_(session, *pages_, *this), topBar_(new TopBar(session, tutor_)),
      presentation_(new Presentation(session, playback_, *pages_, tutor_, this)) {
    setAcceptDrops(true);
    setWindowTitle("Gridglass");
    setWindowIcon(QIcon(qt(dataPath("resources/icons/gridglass.svg").string())));

    for (int page = 0; page < pages_->count(); ++page) topBar_->pages->addTab(pages_->widget(page)->accessibleName());
    connect(topBar_->pages, &QTabBar::currentChanged, pages_, &Pages::setCurrentIndex);
    connect(pages_, &Pages::currentChanged, topBar_->pages, &QTabBar::setCurrentIndex);
    connect(topBar_->exportButton, &QPushButton::clicked, this, [this] { files_.exportAtOnce(pages_->pageSheet()); });
    connect(topBar_->exportMore, &QPushButton::clicked, this, [this] { files_.exportWithDialog(pages_->pageSheet()); });

    auto* side = makeSplitter("sideRows", Qt::Vertical,
                              {{new LessonPanel(session, tutor_, glossary_), 53}, {new LaunchPanel(session), 47}});

    auto* body = new QHBoxLayout;
    body->setContentsMargins(10, 10, 10, 0);
    body->setSpacing(10);
    body->addWidget(side);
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
    connect(&session, &Session::themeChanged, this, [this] { applyTheme(session_.theme()); });
    connect(&session, &Session::specChanged, this,
            [this] { setWindowTitle(qt(session_.spec().source.name) + " – Gridglass"); });
    // OpenGL is slow to start, and this thread has nothing to do while the first kernel compiles.
    connect(&session, &Session::statusChanged, this, &GlQuads::shared,
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    restoreLayout();
    pages_->schedule->grid().setFocus();
    reportCourseProblems();
}

void MainWindow::followTutor() {
    connect(&tutor_, &Tutor::predicted, this, [this] { scrollTo(findChild<QWidget*>(sliderOf(*tutor_.step()))); });
    connect(&tutor_, &Tutor::asked, this, [this] { pages_->prepareFor(*tutor_.step()); });
    connect(&tutor_, &Tutor::answered, this, [this] {
        const QString view = pages_->pointAt(*tutor_.step(), *tutor_.before());
        spotlight(view);
        if (presentation_->isVisible()) presentation_->present(view);
    });
    connect(&tutor_, &Tutor::started, this, [this] {
        spotlight({});
        scrollAreaOf(findChild<QWidget*>("chevrons"))->ensureVisible(0, 0);
        const QString view = questionView(tutor_.step());
        presentation_->isVisible() ? presentation_->present(view) : pages_->turnTo(view == "program" ? "editor" : view);
    });
    connect(&tutor_, &Tutor::courseChanged, this, [this] {
        glossary_ = Glossary(allLessonFolders());
        reportCourseProblems();
    });
    connect(pages_->compare, &ComparePage::recordingWanted, this, [this] {
        if (!tutor_.hasRecording() || tutor_.step()->runsProgram)
            return emit session_.openFailed(
                qi18n("There is no GPU to measure this launch on. Open a trace from one, or a lesson."));
        tutor_.showRecording();
        if (!session_.isRecording()) return;
        session_.pin(session_.run());
        session_.setDevice(presetLike(session_.run()->trace.device));
    });
}

/// Frames the card of the view with this name, in place of the one before.
void MainWindow::spotlight(const QString& name) {
    if (spotlit_) setRole(*spotlit_, "");
    QWidget* view = name.isEmpty()
                        ? nullptr
                        : (name == figures::occupancy.id ? this : pages_->currentWidget())->findChild<QWidget*>(name);
    scrollTo(view);
    spotlit_ = view ? dynamic_cast<Card*>(view->parentWidget()) : nullptr;
    if (spotlit_) setRole(*spotlit_, "spotlit");
}

void MainWindow::reportCourseProblems() {
    QStringList problems = glossary_.problems;
    for (const std::string& problem : tutor_.course().problems) problems << qt(problem);
    if (!problems.isEmpty())
        emit session_.openFailed(qi18n("Some files of the course were left out.") + '\n' +
                                 problems.mid(0, 8).join('\n'));
}

void MainWindow::resumeCourse() {
    const QVariant last = QSettings().value("lesson");
    const Lesson* lesson = tutor_.course().find(last.toString().toStdString());
    if (!last.isValid())
        connect(
            &session_, &Session::runChanged, this, [this] { playback_.seek(0), playback_.setPlaying(true); },
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    if (lesson || !tutor_.course().lessons.empty()) tutor_.open(lesson ? *lesson : tutor_.course().lessons[0]);
}

bool MainWindow::recoverEdits(const Source& source) {
    if (!pages_->source->recover(source)) return false;
    pages_->setCurrentIndex(Pages::Code);
    return true;
}

/// A tooltip that no widget has answered looks the words under the pointer up in the glossary.
bool MainWindow::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QMainWindow::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QWidget* child = childAt(help->pos());
    QString tip;
    if (auto* view = dynamic_cast<PointedView*>(child)) {
        const auto [text, place] = view->textAt(view->mapFrom(this, help->pos()));
        tip = glossary_.tipAt(text, place);
    } else if (const auto* label = qobject_cast<QLabel*>(child);
               label ? label->textFormat() == Qt::PlainText : dynamic_cast<Note*>(child) != nullptr) {
        tip = glossary_.tipsFor(label ? label->text() : child->accessibleName());
    }
    QToolTip::showText(help->globalPos(), tip, this, QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
    return true;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) { session_.openFile(event->mimeData()->urls().value(0).toLocalFile()); }

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
    const QWidget* view = childAt(event->pos());
    const QString id = view ? view->property("sheet").toString() : "";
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
    session_.setTheme(dark ? Theme::dark() : Theme::light());
    for (const auto& name : colouringNames)
        if (settings.value("colouring") == name.id)
            session_.changeView([&](ViewState& view) { view.colouring = name.colouring; });
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(screen()->availableSize().boundedTo(QSize(1600, 900).expandedTo(screen()->availableSize() * 0.7)));
    for (auto* splitter : findChildren<QSplitter*>())
        splitter->restoreState(settings.value(splitter->objectName()).toByteArray());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!pages_->source->mayLeave()) return event->ignore();
    QSettings settings;
    settings.setValue("dark", &session_.theme() == &Theme::dark());
    settings.setValue("colouring", colouringNames[static_cast<std::size_t>(session_.view().colouring)].id);
    settings.setValue("geometry", saveGeometry());
    for (const auto* splitter : centralWidget()->findChildren<QSplitter*>())
        settings.setValue(splitter->objectName(), splitter->saveState());
    event->accept();
}

} // namespace gg
