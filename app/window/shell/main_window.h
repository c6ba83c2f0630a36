#pragma once

#include "app/window/homework_panel/coursework.h"
#include "app/window/shell/file_actions.h"
#include "app/window/teaching/glossary.h"
#include "app/window/teaching/tutor.h"

#include <QMainWindow>

namespace gg {

class Presentation;
class TopBar;
class Workspace;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Opens the edits that a crashed window had made to this source. If the source has no name, any edits will do.
    bool recoverEdits(const Source& source);
    void openLesson(Lesson lesson) { tutor_.open(std::move(lesson)); }
    /// Takes a homework file or "exercise:NAME".
    void openHomework(const std::string& source) { coursework_.open(source); }
    void resumeCourse() { tutor_.resume(); }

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
    void addHomework();
    void startCoding();
    void reportCourseProblems();
    void restoreLayout();
    bool saveLaunch();
    bool mayDropNotes();
    QString sheetToPresent() const;

    Session& session_;

    Tutor tutor_;
    Coursework coursework_{session_};
    Glossary glossary_{allLessonFolders()};
    Pages* pages_;
    FileActions files_;
    TopBar* topBar_;
    Presentation* presentation_;
    Workspace* workspace_;
};

} // namespace gg
