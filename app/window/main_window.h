#pragma once

#include "app/window/file_actions.h"
#include "app/window/glossary.h"
#include "app/window/playback.h"
#include "app/window/tutor.h"

#include <QMainWindow>
#include <QPointer>

namespace gg {

class Card;
class Presentation;
class TopBar;

class MainWindow : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Opens the edits of a window that crashed: those to this source, or to any if it has no name.
    bool recoverEdits(const Source& source);
    void openLesson(Lesson lesson) { tutor_.open(std::move(lesson)); }
    /// Opens the lesson that was open last. At the first start that is the first, and it plays.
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
    void spotlight(const QString& name);
    void reportCourseProblems();
    void restoreLayout();

    Session& session_;
    Playback playback_;
    Tutor tutor_;
    Glossary glossary_{allLessonFolders()};
    Pages* pages_;
    FileActions files_;
    TopBar* topBar_;
    Presentation* presentation_;
    QPointer<Card> spotlit_;
};

} // namespace gg
