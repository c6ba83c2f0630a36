#pragma once

#include "app/window/session.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QPushButton;
class QTabBar;

namespace gg {

/// The lesson, the pages, the device, where the picture comes from, and the export button.
class TopBar : public QFrame {
public:
    explicit TopBar(Session& session);

    QTabBar* const pages;
    QPushButton* const exportButton;

private:
    void askForHost();
    void offerWorker(const QString& why);
    void showLesson();
    void showDevice();

    Session& session_;
    std::vector<LaunchSpec> lessons_;
    QComboBox *lesson_, *device_;
    QLabel* origin_;
};

} // namespace gg
