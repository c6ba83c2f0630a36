#include "app/window/file_actions.h"

#include "app/render/sheet.h"
#include "app/window/figure_view.h"
#include "core/report/block_tables.h"
#include "core/trace/trace_file.h"

#include "core/launch/launch_file.h"
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>
#include <QStatusBar>

namespace gg {
namespace {

QString idOf(const FigureKind* kind) { return kind ? kind->id : "schedule"; }

} // namespace

FileActions::FileActions(Session& session, QMainWindow& window) : session_(session), window_(window) {
    connect(&session, &Session::opened, this, &FileActions::remember);
    connect(&session, &Session::openFailed, this, &FileActions::complain);
}

void FileActions::fillMenu(QMenu& menu) {
    menu.addAction("&Open…", QKeySequence::Open, this, &FileActions::open);
    auto* recent = menu.addMenu("Open &recent");
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
    const auto needNoRun = menu.actions().size();
    menu.addAction("Save &trace…", QKeySequence("Ctrl+Shift+S"), this, &FileActions::saveTraceAs);
    menu.addSeparator();

    auto* exports = menu.addMenu("&Export");
    auto* copies = menu.addMenu("&Copy as image");
    const auto addFigure = [&](const FigureKind* kind, const QString& title) {
        exports->addAction(title + "…", this, [this, kind] { exportImage(figureImage(kind), idOf(kind)); });
        copies->addAction(title, this, [this, kind] { copyImage(figureImage(kind)); });
    };
    addFigure(nullptr, "Schedule: all four figures");
    exports->actions().front()->setShortcut(QKeySequence("Ctrl+Shift+E"));
    copies->actions().front()->setShortcut(QKeySequence("Ctrl+Shift+C"));
    for (const auto* kind : figures::all) addFigure(kind, kind->title);
    exports->addAction("Whole window…", this, [this] { exportImage(window_.grab().toImage(), "window"); });
    copies->addAction("Whole window", this, [this] { copyImage(window_.grab().toImage()); });
    exports->addSeparator();
    exports->addAction("Blocks as CSV…", this, [this] { exportBlocks("csv", "Tables (*.csv)"); });
    exports->addAction("Blocks for Perfetto…", this, [this] { exportBlocks("json", "Trace events (*.json)"); });

    for (auto* action : menu.actions().mid(needNoRun) + exports->actions() + copies->actions()) {
        action->setEnabled(false);
        const auto enable = [this, action] {
            action->setEnabled(session_.run() || (session_.program() && action->text().startsWith("Save")));
        };
        for (const auto signal : {&Session::runChanged, &Session::programChanged})
            connect(&session_, signal, action, enable);
    }
}

void FileActions::addFigureEntries(QMenu& menu, const FigureKind* kind) {
    menu.addAction("Export as PNG…", this, [this, kind] { exportImage(figureImage(kind), idOf(kind)); });
    menu.addAction("Copy as image", this, [this, kind] { copyImage(figureImage(kind)); });
}

void FileActions::exportAtOnce(const FigureKind* kind) {
    save(suggestedPath(idOf(kind), "png"), [&](const Path& path) { savePng(figureImage(kind), path); });
}

void FileActions::open() {
    const QString folder = QFileInfo(QSettings().value("recent").toStringList().value(0)).path();
    const QString path = QFileDialog::getOpenFileName(
        &window_, "Open", folder, "Traces, kernels and launches (*.ggtrace *.cu *.cuh *.ptx *.toml *.CU *.CUH *.PTX)");
    if (!path.isEmpty()) session_.openFile(path);
}

void FileActions::saveTraceAs() {
    const auto run = session_.run();
    const auto program = session_.program();
    const QString path = askForPath("trace", "ggtrace", "Traces (*.ggtrace)");
    if (save(path, [&](const Path& file) { saveTrace(program ? program->trace : run->trace, file); })) remember(path);
}

void FileActions::saveLaunchAs() {
    const Source& source = session_.spec().source;
    QFileDialog dialog(&window_, "Save the launch",
                       qt((source.folder / source.name).replace_extension(".toml").string()), "Launches (*.toml)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("toml");
    const QString path = dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
    if (save(path, [&](const Path& file) { saveLaunchFile(session_.spec(), file); })) remember(path);
}

void FileActions::exportProgram() {
    save(suggestedPath("program", "png"), [&](const Path& path) {
        savePng(renderProgramSheet(session_.program()->timeline, session_.programView(), session_.theme(),
                                   programSheetSize, 2),
                path);
    });
}

void FileActions::exportBlocks(const QString& ending, const QString& filter) {
    const auto run = session_.run();
    save(askForPath("blocks", ending, filter), [&](const Path& path) {
        writeFile(path, (ending == "csv" ? blocksAsCsv : blocksAsPerfetto)(run->trace, {0}));
    });
}

void FileActions::exportImage(const QImage& image, const QString& what) {
    save(askForPath(what, "png", "Images (*.png)"), [&](const Path& path) { savePng(image, path); });
}

void FileActions::copyImage(const QImage& image) {
    QGuiApplication::clipboard()->setImage(image);
    window_.statusBar()->showMessage("Copied to the clipboard", 4000);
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
        menu.addAction(QString(path).replace("&", "&&"), this, [this, path] { session_.openFile(path); });
    if (menu.isEmpty()) menu.addAction("No files yet")->setEnabled(false);
}

QImage FileActions::figureImage(const FigureKind* kind) const {
    constexpr double sharpEnoughForPrint = 2;
    const QSize size = kind ? kind->exportSize : scheduleSheetSize;
    return renderSheet(kind, {*session_.run(), session_.view(), session_.theme(), size, {}}, sharpEnoughForPrint);
}

/// A name that no file has yet.
QString FileActions::suggestedPath(const QString& what, const QString& ending) const {
    QDir folder;
    for (const QString& path : {QDir::homePath(), QStandardPaths::writableLocation(QStandardPaths::PicturesLocation),
                                QSettings().value("exportFolder").toString()})
        if (QFileInfo(path).isDir()) folder.setPath(path);
    const QString kernel = qt(session_.program() ? session_.spec().source.name : session_.run()->launch.kernel)
                               .replace(QRegularExpression("\\W+"), "_")
                               .left(60);
    for (int number = 1;; ++number) {
        const QString name =
            QString("%1-%2%3.%4").arg(kernel, what, number > 1 ? QString("-%1").arg(number) : "", ending);
        if (!folder.exists(name)) return folder.filePath(name);
    }
}

QString FileActions::askForPath(const QString& what, const QString& ending, const QString& filter) {
    QFileDialog dialog(&window_, "Save", suggestedPath(what, ending), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

bool FileActions::save(const QString& path, const std::function<void(const Path&)>& write) {
    if (path.isEmpty()) return false;
    try {
        write(path.toStdString());
    } catch (const Refusal& refusal) {
        complain(refusal.what());
        return false;
    }
    QSettings().setValue("exportFolder", QFileInfo(path).absolutePath());
    window_.statusBar()->showMessage("Saved " + path, 10000);
    return true;
}

void FileActions::complain(const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Gridglass", message, QMessageBox::Ok, &window_);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace gg
