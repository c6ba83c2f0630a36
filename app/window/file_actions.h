#pragma once

#include "app/figures/figures.h"
#include "app/window/session.h"

class QMainWindow;
class QMenu;

namespace gg {

/// Opening, saving and exporting. Outcomes go to the status bar, and failures to a message box.
class FileActions : public QObject {
public:
    FileActions(Session& session, QMainWindow& window);

    void fillMenu(QMenu& menu);
    /// Saves a figure at once, under a name of its own, in the folder of the last export.
    void exportAtOnce(const FigureKind* kind);
    void exportProgram();
    void saveLaunchAs();
    /// The entries that export and copy one figure; null stands for the whole schedule.
    void addFigureEntries(QMenu& menu, const FigureKind* kind);

private:
    void open();
    void saveTraceAs();
    void exportBlocks(const QString& ending, const QString& filter);
    void exportImage(const QImage& image, const QString& what);
    void copyImage(const QImage& image);
    void remember(const QString& path);
    void fillRecentMenu(QMenu& menu);
    QImage figureImage(const FigureKind* kind) const;
    QString suggestedPath(const QString& what, const QString& ending) const;
    QString askForPath(const QString& what, const QString& ending, const QString& filter);
    /// Calls `write` unless the path is empty, and tells the user how that went.
    bool save(const QString& path, const std::function<void(const Path&)>& write);
    void complain(const QString& message);

    Session& session_;
    QMainWindow& window_;
};

} // namespace gg
