#include "app/window/main_window.h"

#include "app/figures/block_colours.h"
#include "app/window/argument_form.h"
#include "app/window/detail_pages.h"
#include "app/window/device_page.h"
#include "app/window/launch_panel.h"
#include "app/window/program_page.h"
#include "app/window/schedule_page.h"
#include "app/window/source_card.h"
#include "app/window/style.h"
#include "app/window/top_bar.h"
#include "core/launch/launch_file.h"

#include "core/trace/trace_file.h"
#include <QActionGroup>
#include <QApplication>
#include <QContextMenuEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>

namespace gg {

namespace {

enum Page { BlocksPage, WarpsPage, MemoryPage, DevicePage, CodePage, WholeProgramPage };

Page pageFor(const Finding& finding) {
    if (finding.kind == "tail" || finding.kind == "low-occupancy") return BlocksPage;
    return finding.kind == "uncoalesced" || finding.kind == "bank-conflict" || finding.kind == "global-race"
               ? MemoryPage
               : WarpsPage;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : session_(session), playback_(session), files_(session, *this), topBar_(new TopBar(session)),
      schedule_(new SchedulePage(session, playback_)), source_(new SourceCard(session)),
      program_(new ProgramPage(session)) {
    setAcceptDrops(true);
    setWindowTitle("Gridglass");
    setWindowIcon(QIcon(qt(dataPath("resources/icons/gridglass.svg").string())));

    auto* beside = makeSplitter("codeRows", Qt::Vertical,
                                {{new ArgumentForm(session), 36},
                                 {makeFigureCard(session, figures::timeline), 30},
                                 {makeFigureCard(session, figures::coalescing), 34}});
    for (auto* view : beside->findChildren<FigureView*>()) view->setObjectName(view->objectName() + "BesideCode");
    auto* pages = new QStackedWidget;
    for (const auto& [title, page] :
         {std::pair<QString, QWidget*>{"Schedule", schedule_},
          {"Warps", makeWarpsPage(session, playback_)},
          {"Memory", makeMemoryPage(session, playback_)},
          {"Device", makeDevicePage(session)},
          {"Code", makeSplitter("codeColumns", Qt::Horizontal, {{source_, 56}, {beside, 44}})},
          {"Program", program_}}) {
        topBar_->pages->addTab(title);
        pages->addWidget(page);
    }
    connect(topBar_->pages, &QTabBar::currentChanged, pages, [this, pages](int page) {
        playback_.setStride(page == WarpsPage ? Stride::Steps : page == MemoryPage ? Stride::Requests : Stride::Blocks);
        session_.setShowsLanes(page == WarpsPage || page == MemoryPage || page == CodePage);
        pages->setCurrentIndex(page);
    });
    connect(&session, &Session::programChanged, this, [this] {
        if (session_.program()) topBar_->pages->setCurrentIndex(WholeProgramPage);
    });
    connect(&session, &Session::opened, this, [this](const QString& path) {
        if (!isTracePath(path.toStdString()) && session_.spec().arguments.empty())
            topBar_->pages->setCurrentIndex(CodePage);
    });
    connect(&session, &Session::evidenceWanted, this,
            [this](const Finding& finding) { topBar_->pages->setCurrentIndex(pageFor(finding)); });
    topBar_->exportButton->setToolTip("Save this page's figure as a PNG at once (Ctrl+E). File → Export offers more.");
    connect(topBar_->exportButton, &QPushButton::clicked, this, &MainWindow::exportPage);

    auto* body = new QHBoxLayout;
    body->setContentsMargins(10, 10, 10, 0);
    body->setSpacing(10);
    body->addWidget(new LaunchPanel(session));
    body->addWidget(pages, 1);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(topBar_);
    column->addLayout(body, 1);
    statusBar()->setSizeGripEnabled(false);

    addMenus();
    connect(&session, &Session::themeChanged, this, [this] { applyTheme(session_.theme()); });
    connect(&session, &Session::specChanged, this,
            [this] { setWindowTitle(qt(session_.spec().source.name) + " – Gridglass"); });
    restoreLayout();
    schedule_->grid().setFocus();
}

void MainWindow::addMenus() {
    auto* file = menuBar()->addMenu("&File");
    files_.fillMenu(*file);
    auto* first = file->actions().at(2);
    auto* save = new QAction("&Save source", this);
    save->setShortcut(QKeySequence::Save);
    connect(save, &QAction::triggered, source_, &SourceCard::save);
    auto* saveAs = new QAction("Save source &as…", this);
    connect(saveAs, &QAction::triggered, source_, &SourceCard::saveAs);
    auto* saveLaunch = new QAction("Save &launch…", this);
    connect(saveLaunch, &QAction::triggered, this, [this] {
        if ((!session_.hasEdits() && !session_.spec().source.folder.empty()) || source_->save()) files_.saveLaunchAs();
    });
    file->insertActions(first, {save, saveAs, saveLaunch});
    file->addAction("Export figure at once", QKeySequence("Ctrl+E"), topBar_->exportButton, &QPushButton::click);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    auto* launch = menuBar()->addMenu("&Launch");
    launch->addAction("&Run again", Qt::Key_F5, &session_, &Session::runAgain);
    launch->addAction("&Kernel and arguments…", QKeySequence("Ctrl+K"), this,
                      [this] { topBar_->pages->setCurrentIndex(CodePage); });
    launch->addAction("&Find in the code", QKeySequence::Find, this,
                      [this] { topBar_->pages->setCurrentIndex(CodePage), source_->startSearch(); });
    launch->addAction("Run &program", QKeySequence("Ctrl+R"), this,
                      [this] { topBar_->pages->setCurrentIndex(WholeProgramPage), program_->run(); });

    auto* recording = launch->addAction("Show this lesson as &measured on a real GPU", this, [this] {
        session_.openFile(qt(recordingOf(session_.spec().lesson).string()));
    });
    recording->setObjectName("lessonRecording");
    connect(&session_, &Session::specChanged, recording, [this, recording] {
        recording->setEnabled(QFileInfo::exists(qt(recordingOf(session_.spec().lesson).string())));
    });
    addViewMenu();

    auto* play = menuBar()->addMenu("&Play");
    play->addActions(playback_.transport());
    play->addSeparator();
    play->addAction("&Faster", Qt::Key_BracketRight, this,
                    [this] { playback_.setSpeedIndex(playback_.speedIndex() + 1); });
    play->addAction("&Slower", Qt::Key_BracketLeft, this,
                    [this] { playback_.setSpeedIndex(playback_.speedIndex() - 1); });

    auto* help = menuBar()->addMenu("&Help");
    help->addAction("&Using the pointer", Qt::Key_F1, this, [this] {
        tell(
            "Using the pointer",
            "<p><b>Anywhere:</b> click a block or an SM to select it in every view. Right-click a figure to export or "
            "copy it.</p>"
            "<p><b>Grid:</b> the wheel zooms and dragging pans. Double-click a block to see its warps and threads.</p>"
            "<p><b>Timeline:</b> the wheel zooms time, with Ctrl zooms the SMs, and with Shift scrolls them. Dragging "
            "pans. "
            "Drag the playhead, or the curve under it, to scrub.</p>"
            "<p><b>Warps and Memory:</b> click a step, a line of source or a request to go there, or turn the wheel "
            "over the lanes. Click an element of the data to find its threads, and a finding to see its evidence.</p>");
    });
    help->addAction("&About Gridglass", this, [this] {
        tell("About Gridglass", "<p><b>Gridglass " + QApplication::applicationVersion() +
                                    "</b> shows how CUDA runs.</p>"
                                    "<p>It is free software under the GNU General Public License, version 3, and comes "
                                    "with no warranty.</p>");
    });
}

void MainWindow::addViewMenu() {
    auto* view = menuBar()->addMenu("&View");
    for (int page = 0; page < topBar_->pages->count(); ++page)
        view->addAction(topBar_->pages->tabText(page), QKeySequence(QString("Ctrl+%1").arg(page + 1)), this,
                        [this, page] { topBar_->pages->setCurrentIndex(page); });
    view->addSeparator();

    auto* colours = view->addMenu("&Colour blocks");
    auto* group = new QActionGroup(this);
    for (int number = 1; const auto& name : colouringNames) {
        auto* action =
            colours->addAction(name.label, QKeySequence(QString("Alt+%1").arg(number++)), this, [this, name] {
                session_.changeView([&](ViewState& state) { state.colouring = name.colouring; });
            });
        group->addAction(action)->setCheckable(true);
        connect(colours, &QMenu::aboutToShow, action,
                [this, action, name] { action->setChecked(session_.view().colouring == name.colouring); });
    }
    view->addAction("Zoom &into the grid", QKeySequence::ZoomIn, this, [this] { schedule_->grid().zoom(2); });
    view->addAction("Zoom &out of the grid", QKeySequence::ZoomOut, this, [this] { schedule_->grid().zoom(0.5); });
    view->addAction("Zoom to the selected &block", QKeySequence("Ctrl+B"), this, [this] {
        if (const auto block = session_.view().selection.block) schedule_->grid().focusOn(*block);
    });
    view->addAction("&Reset the zoom", QKeySequence("Ctrl+0"), this, [this] {
        session_.changeView([](ViewState& state) {
            state = {.playheadNs = state.playheadNs,
                     .selection = state.selection,
                     .colouring = state.colouring,
                     .fetchesDetail = state.fetchesDetail};
        });
        emit session_.selectionChanged(); // So that the timeline scrolls to it
    });
    view->addAction("Select &nothing", Qt::Key_Escape, this, [this] { session_.select({}); });
    view->addSeparator();

    auto* dark = view->addAction("&Dark theme", QKeySequence("Ctrl+D"), this,
                                 [this](bool on) { session_.setTheme(on ? Theme::dark() : Theme::light()); });
    dark->setCheckable(true);
    connect(&session_, &Session::themeChanged, dark,
            [this, dark] { dark->setChecked(&session_.theme() == &Theme::dark()); });
    view->addAction("&Full screen", Qt::Key_F11, this,
                    [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    view->addAction("Reset the &layout", this, [this] {
        for (auto* splitter : findChildren<QSplitter*>()) resetShares(*splitter);
    });
}

bool MainWindow::recoverEdits(const Source& source) {
    if (!source_->recover(source)) return false;
    topBar_->pages->setCurrentIndex(CodePage);
    return true;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) { session_.openFile(event->mimeData()->urls().value(0).toLocalFile()); }

void MainWindow::exportPage() {
    if (topBar_->pages->currentIndex() == WholeProgramPage && session_.program()) return files_.exportProgram();
    if (!session_.run()) return;
    const auto focus = focusOf(*session_.run(), session_.view());
    const Moment* request = focus ? focus->request([](const Event&) { return true; }) : nullptr;
    const bool isShared = request && areaOf(focus->events()[request->event].first) == SharedArea;
    const std::array<const FigureKind*, 6> byPage{
        nullptr,          &figures::warps,  isShared ? &figures::banks : &figures::coalescing,
        &figures::device, &figures::source, nullptr};
    files_.exportAtOnce(byPage[topBar_->pages->currentIndex()]);
}

void MainWindow::tell(const QString& title, const QString& html) { QMessageBox::about(this, title, html); }

void MainWindow::contextMenuEvent(QContextMenuEvent* event) {
    const auto* view = qobject_cast<FigureView*>(childAt(event->pos()));
    if (!view || !session_.run()) return;
    QMenu menu;
    files_.addFigureEntries(menu, &view->kind());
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
    if (!source_->mayLeave()) return event->ignore();
    QSettings settings;
    settings.setValue("dark", &session_.theme() == &Theme::dark());
    settings.setValue("colouring", colouringNames[static_cast<std::size_t>(session_.view().colouring)].id);
    settings.setValue("geometry", saveGeometry());
    for (const auto* splitter : centralWidget()->findChildren<QSplitter*>())
        settings.setValue(splitter->objectName(), splitter->saveState());
    event->accept();
}

} // namespace gg
