#pragma once

#include "app/window/card.h"

class QPushButton;

namespace gg {

/// The launch, its sliders, and what came of it.
class LaunchPanel : public Card {
public:
    explicit LaunchPanel(Session& session);

private:
    void showSpec();
    void showRun();
    void showStory();
    void showStatus();

    Session& session_;
    Note* status_ = new Note;
    QLabel *kernel_, *chevrons_, *problem_, *recording_, *verdict_, *warning_, *prompt_, *output_, *method_;
    std::array<QLabel*, 6> sentences_{};
    QComboBox* kernels_;
    QPushButton *runAgain_, *runAll_;
    QWidget* results_ = new QWidget;
    QTimer rest_;
};

} // namespace gg
