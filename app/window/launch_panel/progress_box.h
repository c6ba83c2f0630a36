#pragma once

#include "app/window/model/session.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace gg {

/// While a simulated launch takes long: how far it is, and the ways out of waiting.
class ProgressBox : public QWidget {
public:
    explicit ProgressBox(Session& session);

private:
    void refresh();

    Session& session_;
    QProgressBar* bar_;
    QLabel* text_;
    QPushButton* estimate_;
};

} // namespace gg
