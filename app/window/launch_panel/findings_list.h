#pragma once

#include "app/window/model/session.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace gg {

/// The run's hazards and advice, each a click away from its evidence, and the state of the check for hazards.
class FindingsList : public QWidget {
public:
    explicit FindingsList(Session& session);

private:
    void showFindings();
    void showCheck();
    void showEvidence(const Finding& finding);

    Session& session_;
    std::vector<QLabel*> labels_;
    QLabel* checked_;
    QPushButton* check_;
};

} // namespace gg
