#include "app/figures/block_colours.h"
#include "app/window/homework_panel/homework_panel.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/note_actions.h"
#include "app/window/shell/workspace.h"
#include "app/window/teaching/presentation.h"
#include "app/window/widgets/transport.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QTextBrowser>

namespace gg {

void MainWindow::addFileMenu() {
    SourceCard* source = pages_->code->source;
    auto* menu = menuBar()->addMenu(qi18n("&File"));
    files_.addStarting(*menu, [this] { startCoding(); });
    files_.addOpening(*menu);
    menu->addAction(qi18n("&Save source"), QKeySequence::Save, source, &SourceCard::save);
    menu->addAction(qi18n("Save source &as…"), source, &SourceCard::saveAs);
    menu->addAction(qi18n("Save &launch…"), this, &MainWindow::saveLaunch);
    files_.addSaving(*menu);
    menu->addSeparator();
    menu->addAction(qi18n("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addLaunchMenu() {
    auto* menu = menuBar()->addMenu(qi18n("&Launch"));
    menu->addAction(qi18n("&Run again"), Qt::Key_F5, &session_.runs, &Runs::runAgain);
    menu->addAction(qi18n("&Kernel and arguments…"), QKeySequence("Ctrl+K"), this,
                    [this] { workspace_->showPage(pages_->code); });
    menu->addAction(qi18n("&Find in the code"), QKeySequence::Find, this, [this] {
        if (!workspace_->showsLesson()) workspace_->showPage(pages_->code);
        pages_->code->source->startSearch();
    });
    menu->addAction(qi18n("Run &program"), QKeySequence("Ctrl+R"), this, [this] {
        pages_->setCurrentWidget(pages_->program);
        pages_->program->run();
    });
    menu->addAction(qi18n("P&in this run, to compare"), QKeySequence("Ctrl+P"), this, [this] {
        if (session_.runs.current()) session_.view.pin(session_.runs.current());
        workspace_->showPage(pages_->compare);
    });
    menu->addAction(qi18n("&Title and notes…"), QKeySequence("Ctrl+T"), this,
                    [this] { editNotes(session_.document, *this); });
}

void MainWindow::addLessonMenu() {
    auto* menu = menuBar()->addMenu(qi18n("L&esson"));
    const auto exportHandout = [this](bool withAnswers) {
        return [this, withAnswers] {
            files_.longExports.startHandout(tutor_.lesson().value(), tutor_.ownDevice(), withAnswers);
        };
    };
    menu->addAction(qi18n("Show the &lesson"), QKeySequence("Ctrl+L"), this,
                    [this] { tutor_.step() ? workspace_->showLesson() : tutor_.resume(); });
    const std::array needStep{
        menu->addAction(qi18n("&Next step"), QKeySequence("Alt+Right"), this, [this] { tutor_.turn(1); }),
        menu->addAction(qi18n("The step &before"), QKeySequence("Alt+Left"), this, [this] { tutor_.turn(-1); }),
        menu->addAction(qi18n("Start the step &again"), this, [this] { tutor_.turn(0); }),
        menu->addAction(qi18n("Export a &handout…"), this, exportHandout(false)),
        menu->addAction(qi18n("Export a handout &with answers…"), this, exportHandout(true)),
        menu->addAction(qi18n("Export the lesson as a web &page…"), this,
                        [this] {
                            files_.longExports.startLessonPage(tutor_.lesson().value(), tutor_.ownDevice(),
                                                               session_.view.theme());
                        }),
        menu->addAction(qi18n("Show this step as &measured on a real GPU"), QKeySequence("Ctrl+M"), &tutor_,
                        &Tutor::showRecording)};

    const auto enable = [this, needStep] {
        for (QAction* action : needStep)
            action->setEnabled(action == needStep.back() ? tutor_.hasRecording() : tutor_.step() != nullptr);
    };
    enable();
    connect(&tutor_, &Tutor::changed, this, enable);
    menu->addSeparator();
    listExercisesIn(*menu->addMenu(qi18n("E&xercises")), coursework_);
    menu->addAction(qi18n("Add a &folder of lessons…"), this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, qi18n("A folder of lessons"));
            !folder.isEmpty())
            tutor_.addFolder(folder);
    });
    menu->addAction(qi18n("F&orget the added folders"), this, [this] { tutor_.forgetFolders(); });
    menu->addAction(qi18n("Forget my &progress"), &tutor_, &Tutor::forgetProgress);
}

void MainWindow::addViewMenu() {
    auto* menu = menuBar()->addMenu(qi18n("&View"));
    for (int number = 1; Page* page : pages_->all())
        menu->addAction(page->title(),
                        QKeySequence(page == pages_->figure ? "Ctrl+G" : QString("Ctrl+%1").arg(number++)), this,
                        [this, page] { workspace_->showPage(page); });
    menu->addSeparator();

    auto* colours = menu->addMenu(qi18n("&Colour blocks"));
    auto* group = new QActionGroup(this);
    for (int number = 1; const auto& name : colouringNames) {
        auto* action = colours->addAction(
            translated(name.label), QKeySequence(QString("Alt+%1").arg(number++)), this,
            [this, name] { session_.view.change([&](ViewState& state) { state.colouring = name.colouring; }); });
        group->addAction(action)->setCheckable(true);
        connect(colours, &QMenu::aboutToShow, action,
                [this, action, name] { action->setChecked(session_.view.state().colouring == name.colouring); });
    }
    GridView* grid = &pages_->schedule->grid();
    menu->addAction(qi18n("Zoom &into the grid"), QKeySequence::ZoomIn, this, [grid] { grid->zoom(2); });
    menu->addAction(qi18n("Zoom &out of the grid"), QKeySequence::ZoomOut, this, [grid] { grid->zoom(0.5); });
    menu->addAction(qi18n("Zoom to the selected &block"), QKeySequence("Ctrl+B"), this, [this, grid] {
        if (const auto block = session_.view.state().selection.block) grid->focusOn(*block);
    });
    menu->addAction(qi18n("&Reset the zoom"), QKeySequence("Ctrl+0"), &session_.view, &View::resetZoom);
    menu->addAction(qi18n("Select &nothing"), Qt::Key_Escape, this, [this] {
        if (&pages_->current() == pages_->step)
            session_.view.change([](ViewState& state) { state.step.choose({}); });
        else
            session_.view.select({});
    });
    menu->addSeparator();

    auto* dark = menu->addAction(qi18n("&Dark theme"), QKeySequence("Ctrl+D"), this,
                                 [this](bool on) { session_.view.setTheme(on ? Theme::dark() : Theme::light()); });
    dark->setCheckable(true);
    connect(&session_.view, &View::themeChanged, dark,
            [this, dark] { dark->setChecked(&session_.view.theme() == &Theme::dark()); });
    menu->addAction(qi18n("&Present"), Qt::Key_F9, this, [this] { presentation_->present(sheetToPresent()); });
    menu->addAction(qi18n("&Full screen"), Qt::Key_F11, this,
                    [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    menu->addAction(qi18n("Reset the &layout"), this, [this] {
        for (Splitter* splitter : workspace_->splitters()) splitter->resetShares();
    });
}

/// A lesson's own view, or the figure with the focus, or else the page's. The schedule's four figures are too small for
/// a room, so its timeline stands in.
QString MainWindow::sheetToPresent() const {
    if (workspace_->showsLesson()) return pages_->alone();
    if (const auto* focused = dynamic_cast<PointedView*>(QApplication::focusWidget())) return focused->sheet();
    return &pages_->current() == pages_->schedule ? figures::timeline.id : pages_->pageSheet();
}

void MainWindow::addPlayMenu() {
    auto* menu = menuBar()->addMenu(qi18n("&Play"));
    addTransport(*menu, session_);
    menu->addSeparator();
    menu->addAction(qi18n("&Faster"), Qt::Key_BracketRight, this,
                    [this] { session_.playback.setSpeedIndex(session_.playback.speedIndex() + 1); });
    menu->addAction(qi18n("&Slower"), Qt::Key_BracketLeft, this,
                    [this] { session_.playback.setSpeedIndex(session_.playback.speedIndex() - 1); });
}

void MainWindow::addHelpMenu() {
    auto* menu = menuBar()->addMenu(qi18n("&Help"));
    menu->addAction(qi18n("&Pointer and keys"), Qt::Key_F1, this, [this] {
        showText(qi18n("Pointer and keys"),
                 qi18n("<p><b>Anywhere:</b> click a block or an SM to select it in every view. Right-click a figure to "
                       "export, copy or present it, or to put a note on it. Rest on a term to see what it means.</p>") +
                     qi18n("<p><b>Step:</b> click a value to see where it came from, a line to run to it, and a line's "
                           "number to stop there. The wheel zooms an array, and dragging pans it.</p>") +
                     qi18n("<p><b>Grid:</b> the wheel zooms and dragging pans. Double-click a block to see its warps "
                           "and threads.</p>") +
                     qi18n("<p><b>Timeline:</b> the wheel zooms time, with Ctrl zooms the SMs, and with Shift scrolls "
                           "them. Dragging pans. Drag the playhead, or the curve under it, to scrub.</p>") +
                     qi18n("<p><b>Warps and Memory:</b> click a step, a line of source or a request to go there, or "
                           "turn the wheel over the lanes. Click an element of the data to find its threads, and a "
                           "finding to see its evidence.</p>") +
                     qi18n("<p><b>Without a mouse:</b> Tab reaches each figure. There the arrows move a pointer, Enter "
                           "clicks, Shift+Enter double-clicks, + and − turn the wheel, and Shift with an arrow drags. "
                           "Ctrl+Tab leaves the editor.</p>"));
    });
    menu->addAction(qi18n("&Glossary"), Qt::Key_F2, this,
                    [this] { showText(qi18n("Glossary"), glossary_.wholeText()); });
    menu->addAction(qi18n("&About Gridglass"), this, [this] {
        QMessageBox::about(this, qi18n("About Gridglass"),
                           qi18n("<p><b>Gridglass {}</b> shows how CUDA runs.</p><p>It is free software under the GNU "
                                 "General Public License, version 3, and comes with no warranty.</p>",
                                 QApplication::applicationVersion()));
    });
}

void MainWindow::showText(const QString& title, const QString& html) {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* text = new QTextBrowser;
    text->setAccessibleName(title);
    text->setHtml(html);
    auto* close = new QPushButton(qi18n("Close"));
    connect(close, &QPushButton::clicked, dialog, &QDialog::close);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(text);
    column->addWidget(close, 0, Qt::AlignRight);
    dialog->resize(560, 480);
    dialog->show();
}

} // namespace gg
