#pragma once

#include "app/window/file_actions.h"
#include "app/window/playback.h"

#include <QMainWindow>

namespace gg {

class SchedulePage;
class TopBar;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

protected:
    void closeEvent(QCloseEvent* event) override;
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
};

} // namespace gg
