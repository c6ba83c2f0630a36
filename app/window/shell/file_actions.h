#pragma once

#include "app/window/pages/pages.h"
#include "app/window/shell/long_exports.h"

class QMainWindow;
class QMenu;

namespace gg {

/// Opening, saving and exporting. Outcomes go to the status bar, and failures to a message box.
class FileActions : public QObject {
public:
    FileActions(Session& session, const Pages& pages, QMainWindow& window);

    /// `onStart` is called once a starting kernel has been opened.
    void addStarting(QMenu& menu, const std::function<void()>& onStart);
    void addOpening(QMenu& menu);
    void addSaving(QMenu& menu);
    /// Returns whether it saved.
    bool saveLaunchAs();

    /// These take a sheet's id. The first saves a PNG under a name of its own, in the folder of the last export.
    void exportAtOnce(const QString& id);
    void exportWithDialog(const QString& id);
    void copyFigure(const QString& id);

    LongExports longExports;

private:
    void open();
    /// The whole program's, if there is one.
    Trace currentTrace() const;
    void saveTraceAs();
    /// Returns whether the user gave a name.
    bool exportPage();
    void exportBlocks(const QString& ending, const QString& filter);
    void copyImage(const QImage& image);
    void remember(const QString& path);
    void fillRecentMenu(QMenu& menu);

    /// Returns a null image if there is no such sheet now.
    QImage windowImage() const;
    QImage figureImage(const QString& id) const;
    QString suggestedPath(const QString& what, const QString& ending) const;
    QString askForPath(const QString& what, const QString& ending, const QString& filter);
    /// Calls `write` unless the path is empty, and tells the user how that went.
    bool save(const QString& path, const std::function<void(const Path&)>& write);

    Session& session_;
    const Pages& pages_;
    QMainWindow& window_;
};

} // namespace gg
