#pragma once

#include "app/window/session.h"

#include <QWidget>

class QLineEdit;
class QListView;
class QPlainTextEdit;
class QPushButton;

namespace gg {

class Card;

/// Runs the source as a whole program, and shows its timeline, its launches and what it printed.
class ProgramPage : public QWidget {
public:
    explicit ProgramPage(Session& session);

    void run();

private:
    Card* makeControls();
    void chooseSources();
    void showProgram();
    void showStatus();

    Session& session_;
    std::vector<Source> sources_; ///< If the program has more than the session's
    QPushButton *files_, *run_;
    QLineEdit* arguments_;
    QPlainTextEdit *input_, *output_;
    QListView* launches_;
    bool isRunning_ = false; ///< As last shown
};

} // namespace gg
