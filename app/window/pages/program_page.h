#pragma once

#include "app/window/pages/page.h"

class QLineEdit;
class QListView;
class QPlainTextEdit;
class QPushButton;

namespace gg {

/// Runs the source as a whole program, and shows its timeline, its launches and what it printed.
class ProgramPage : public Page {
public:
    explicit ProgramPage(Session& session);

    QString sheet() const override { return "program"; }

    void run();

private:
    Card* makeControls();
    void chooseSources();
    void showProgram();
    void showStatus();

    std::vector<Source> sources_; ///< Empty unless the program has more sources than the document's
    QPushButton *files_, *run_;
    QLineEdit* arguments_;
    QPlainTextEdit *input_, *output_;
    QListView* launches_;
    bool isRunning_ = false; ///< Whether the page last showed a program as running
};

} // namespace gg
