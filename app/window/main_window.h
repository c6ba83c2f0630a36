#pragma once

#include "app/window/file_actions.h"
#include "app/window/playback.h"

#include <QMainWindow>

namespace gg {

class ProgramPage;
class SchedulePage;
class SourceCard;
class TopBar;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Opens the edits of a window that crashed: those to this source, or to any if it has no name.
    bool recoverEdits(const Source& source);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void addMenus();
    void addViewMenu();
    void restoreLayout();
    void exportPage();
    void tell(const QString& title, const QString& html);

    Session& session_;
    Playback playback_;
    FileActions files_;
    TopBar* topBar_;
    SchedulePage* schedule_;
    SourceCard* source_;
    ProgramPage* program_;
};

} // namespace gg
