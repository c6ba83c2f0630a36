#pragma once

#include "app/window/shell/file_actions.h"
#include "app/window/teaching/glossary.h"
#include "app/window/teaching/tutor.h"

#include <QMainWindow>

namespace gg {

class LaunchPanel;
class Presentation;
class TopBar;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Opens the edits that a crashed window had made to this source. If the source has no name, any edits will do.
    bool recoverEdits(const Source& source);
    void openLesson(Lesson lesson) { tutor_.open(std::move(lesson)); }
    /// Opens the lesson that was open last. At the very first start, it opens lesson 1 and plays it.
    void resumeCourse();

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void addFileMenu();
    void addLaunchMenu();
    void addLessonMenu();
    void addViewMenu();
    void addPlayMenu();
    void addHelpMenu();
    void showText(const QString& title, const QString& html);

    void followTutor();
    void spotlight(const QString& sheet);
    void reportCourseProblems();
    void restoreLayout();
    std::vector<Splitter*> splitters() const;
    QString sheetToPresent() const;

    Session& session_;

    Tutor tutor_;
    Glossary glossary_{allLessonFolders()};
    Pages* pages_;
    FileActions files_;
    TopBar* topBar_;
    Presentation* presentation_;
    LaunchPanel* launchPanel_;
    Splitter* side_;
    Card* spotlit_ = nullptr;
    bool playsNextRun_ = false;
};

} // namespace gg
