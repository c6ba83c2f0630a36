#include "app/window/shell/file_actions.h"

#include "app/window/shell/export_dialog.h"
#include "app/window/widgets/dialogs.h"
#include "core/launch_file/launch_file.h"
#include "core/report/block_tables.h"
#include "core/report/fact_tables.h"
#include "core/trace/trace_file.h"

#include <QClipboard>
#include <QDir>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMainWindow>
#include <QMenu>
#include <QProgressDialog>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>
#include <QStatusBar>

namespace gg {

FileActions::FileActions(Session& session, const Pages& pages, QMainWindow& window)
    : longExports(window), session_(session), pages_(pages), window_(window) {
    connect(&session.files, &Files::opened, this, &FileActions::remember);
    connect(&session.files, &Files::failed, this, [this](const QString& why) { showWarning(&window_, why); });
}

void FileActions::addStarting(QMenu& menu, const std::function<void()>& onStart) {
    QMenu* starters = menu.addMenu(qi18n("&New"));
    starters->setObjectName("starters");
    const QDir folder(qt(dataPath("resources/starters").string()));
    for (const QString& file : folder.entryList({"*.toml"}, QDir::Files, QDir::Name)) {
        LaunchSpec spec = readLaunchFile(folder.filePath(file).toStdString());
        const QString title = qt(std::exchange(spec.lesson, {}).title);
        spec.source.folder.clear(); // It is the user's to name and to place.
        starters->addAction(title, this, [this, spec, onStart] {
            if (session_.document.dropEdits() && session_.runs.open(spec)) onStart();
        });
    }
    if (!starters->isEmpty()) starters->actions().constFirst()->setShortcut(QKeySequence::New);
}

void FileActions::addOpening(QMenu& menu) {
    menu.addAction(translated("&Open…"), QKeySequence::Open, this, &FileActions::open);
    auto* recent = menu.addMenu(translated("Open &recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
}

void FileActions::addSaving(QMenu& menu) {
    const auto first = menu.actions().size();
    menu.addAction(qi18n("Save &trace…"), QKeySequence("Ctrl+Shift+S"), this, &FileActions::saveTraceAs);
    menu.addSeparator();
    menu.addAction(qi18n("&Export a figure…"), QKeySequence("Ctrl+Shift+E"), this,
                   [this] { exportWithDialog(pages_.pageSheet()); });
    menu.addAction(qi18n("Export this &page's figure at once"), QKeySequence("Ctrl+E"), this,
                   [this] { exportAtOnce(pages_.pageSheet()); });
    menu.addAction(qi18n("&Copy this page's figure"), QKeySequence("Ctrl+Shift+C"), this,
                   [this] { copyFigure(pages_.pageSheet()); });
    menu.addAction(qi18n("Export as a web pa&ge…"), this, &FileActions::exportPage);
    menu.addAction(qi18n("Export the &window…"), this, [this] {
        const QImage image = windowImage();
        save(askForPath("window", "png", qi18n("Images (*.png)")), [&](const Path& path) { savePng(image, path); });
    });
    menu.addAction(qi18n("Copy the w&indow"), this, [this] { copyImage(windowImage()); });
    const auto firstOfRun = menu.actions().size();
    menu.addAction(qi18n("Export the &blocks as CSV…"), this, [this] { exportBlocks("csv", qi18n("Tables (*.csv)")); });
    menu.addAction(qi18n("Export the blocks for Per&fetto…"), this,
                   [this] { exportBlocks("json", qi18n("Trace events (*.json)")); });
    QAction* table = menu.addAction(qi18n("Export the sweep as CS&V…"), this, [this] {
        const auto sweep = session_.sweeper.sweep();
        save(askForPath("sweep", "csv", qi18n("Tables (*.csv)")),
             [&](const Path& path) { writeFile(path, report::sweepAsCsv(*sweep)); });
    });

    const auto enable = [this, table, actions = menu.actions(), first, firstOfRun] {
        for (auto k = first; k < actions.size(); ++k)
            actions[k]->setEnabled(session_.runs.current() || (session_.programs.current() && k < firstOfRun));
        table->setEnabled(session_.runs.current() && session_.sweeper.sweep());
    };
    enable();
    connect(&session_.runs, &Runs::changed, this, enable);
    connect(&session_.programs, &Programs::changed, this, enable);
    connect(&menu, &QMenu::aboutToShow, this, enable);
}

void FileActions::exportAtOnce(const QString& id) {
    if (const QImage image = figureImage(id); !image.isNull())
        save(suggestedPath(id, "png"), [&](const Path& path) { savePng(image, path); });
}

void FileActions::copyFigure(const QString& id) { copyImage(figureImage(id)); }

void FileActions::exportWithDialog(const QString& id) {
    if (pages_.sheets().empty()) return;
    ExportDialog dialog(pages_.sheets(), id, session_.document.spec(), &window_);
    const auto write = [&](const Path& path) {
        const auto frames = static_cast<int>(dialog.sheet().frames.size());
        QProgressDialog progress(qi18n("Drawing the frames…"), qi18n("Cancel"), 0, frames, &window_);
        progress.setWindowModality(Qt::WindowModal);
        progress.setMinimumDuration(300);
        saveSheet(dialog.sheet(), dialog.sheetStyle(), path, [&](std::size_t frame) {
            progress.setValue(static_cast<int>(frame));
            if (progress.wasCanceled()) throw Refusal("The export was cancelled.");
        });
    };
    // If the user gives no name or the save fails, the dialog comes back with its choices, for another try.
    for (int answer = 0; (answer = dialog.exec()) != QDialog::Rejected;) {
        if (answer == ExportDialog::wantsPage) {
            if (exportPage()) break;
            continue;
        }
        const QString path =
            askForPath(dialog.sheet().id, dialog.ending(), dialog.ending().toUpper() + " (*." + dialog.ending() + ')');
        if (save(path, write)) break;
    }
}

void FileActions::open() {
    const QString folder = QFileInfo(QSettings().value("recent").toStringList().value(0)).path();
    const QString path = QFileDialog::getOpenFileName(
        &window_, translated("Open"), folder,
        translated(
            "Traces, kernels, launches and presets (*.ggtrace *.cu *.cuh *.ptx *.toml *.gggpu *.CU *.CUH *.PTX)"));
    if (!path.isEmpty()) session_.files.open(path);
}

Trace FileActions::currentTrace() const {
    const auto program = session_.programs.current();
    return program ? session_.stepping.withSteps(program->trace) : session_.runs.current()->trace;
}

bool FileActions::exportPage() {
    const auto program = session_.programs.current();
    if (!program && !session_.runs.current()) return false;
    Trace trace = currentTrace();
    std::optional<std::int64_t> block;
    if (!program) block = session_.view.state().selection.block;
    const QString path = askForPath("page", "html", qi18n("Web pages (*.html)"));
    longExports.startTracePage(std::move(trace), block, session_.view.theme(), path);
    return !path.isEmpty();
}

void FileActions::saveTraceAs() {
    const Trace trace = currentTrace();
    const QString path = askForPath("trace", "ggtrace", translated("Traces (*.ggtrace)"));
    if (save(path, [&](const Path& file) { saveTrace(trace, file); })) {
        remember(path);
        if (!trace.program) session_.document.markNotesSaved();
    }
}

bool FileActions::saveLaunchAs() {
    const Source& source = session_.document.spec().source;
    const QString path = askWhereToSave(&window_, translated("Save the launch"),
                                        qt((source.folder / source.name).replace_extension(".toml").string()),
                                        translated("Launches (*.toml)"));
    if (!save(path,
              [&](const Path& file) { saveLaunchFile(session_.document.spec(), file, session_.devices.current()); }))
        return false;
    remember(path);
    session_.document.markNotesSaved();
    return true;
}

void FileActions::exportBlocks(const QString& ending, const QString& filter) {
    const auto run = session_.runs.current();
    save(askForPath("blocks", ending, filter), [&](const Path& path) {
        writeFile(path, (ending == "csv" ? blocksAsCsv : blocksAsPerfetto)(run->trace, {0}));
    });
}

void FileActions::copyImage(const QImage& image) {
    QGuiApplication::clipboard()->setImage(image);
    window_.statusBar()->showMessage(translated("Copied to the clipboard"), 4000);
}

void FileActions::remember(const QString& path) {
    if (path.startsWith(qt(dataPath("").string()))) return; // A lesson's recording is reached through the lesson.
    QSettings settings;
    QStringList recent = settings.value("recent").toStringList();
    recent.prepend(QFileInfo(path).absoluteFilePath());
    recent.removeDuplicates();
    settings.setValue("recent", recent.mid(0, 10));
}

void FileActions::fillRecentMenu(QMenu& menu) {
    menu.clear();
    for (const auto& path : QSettings().value("recent").toStringList())
        menu.addAction(QString(path).replace("&", "&&"), this, [this, path] { session_.files.open(path); });
    if (menu.isEmpty()) menu.addAction(translated("No files yet"))->setEnabled(false);
}

QImage FileActions::figureImage(const QString& id) const {
    constexpr double sharpEnoughForPrint = 2;
    for (const SheetSource& source : pages_.sheets()) {
        if (source.id != id) continue;
        const Sheet sheet = source.make();
        return sheetImage(sheet, {&session_.view.theme(), sheet.size, sharpEnoughForPrint});
    }
    return {};
}

QImage FileActions::windowImage() const {
    session_.runs.dropEstimate();
    QCoreApplication::sendPostedEvents(pages_.schedule); // The link between two figures follows them through an event.
    return window_.grab().toImage();
}

/// A name that no file has yet.
QString FileActions::suggestedPath(const QString& what, const QString& ending) const {
    QDir folder;
    for (const QString& path : {QDir::homePath(), QStandardPaths::writableLocation(QStandardPaths::PicturesLocation),
                                QSettings().value("exportFolder").toString()})
        if (QFileInfo(path).isDir()) folder.setPath(path);
    const auto run = session_.programs.current() ? nullptr : session_.runs.current();
    const QString kernel = qt(run ? run->launch.kernel : session_.document.spec().source.name)
                               .replace(QRegularExpression("\\W+"), "_")
                               .left(60);
    for (int number = 1;; ++number) {
        const QString name =
            QString("%1-%2%3.%4").arg(kernel, what, number > 1 ? QString("-%1").arg(number) : "", ending);
        if (!folder.exists(name)) return folder.filePath(name);
    }
}

QString FileActions::askForPath(const QString& what, const QString& ending, const QString& filter) {
    return askWhereToSave(&window_, translated("Save"), suggestedPath(what, ending), filter);
}

bool FileActions::save(const QString& path, const std::function<void(const Path&)>& write) {
    if (path.isEmpty()) return false;
    try {
        write(path.toStdString());
    } catch (const Refusal& refusal) {
        showWarning(&window_, refusal.what());
        return false;
    }
    QSettings().setValue("exportFolder", QFileInfo(path).absolutePath());
    window_.statusBar()->showMessage(qi18n("Saved {}", path), 10000);
    return true;
}

} // namespace gg
