#include "app/window/findings_list.h"

#include "app/window/style.h"

#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace gg {

FindingsList::FindingsList(Session& session)
    : session_(session), checked_(plainLabel("small", {}, true)),
      check_(new QPushButton(translated("Check on the simulator"))) {
    checked_->setObjectName("checked");
    check_->setObjectName("check");
    check_->setToolTip(
        translated("Run the same launch on the simulator, which finds races, bad indices and unset shared memory"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(checked_);
    column->addWidget(check_);
    showCheck();
    connect(check_, &QPushButton::clicked, &session, &Session::checkHazards);
    connect(&session, &Session::runChanged, this, &FindingsList::showFindings);
    connect(&session, &Session::detailChanged, this, &FindingsList::showFindings);
    connect(&session, &Session::statusChanged, this, &FindingsList::showCheck);
}

void FindingsList::showFindings() {
    const auto& findings = session_.run()->findings;
    while (labels_.size() < findings.size()) {
        QLabel* label = labels_.emplace_back(plainLabel("caution", {}, true));
        label->setObjectName("finding");
        label->setCursor(Qt::PointingHandCursor);
        label->setFocusPolicy(Qt::TabFocus);
        label->setToolTip(translated("Click to see the evidence"));
        label->installEventFilter(this);
        static_cast<QVBoxLayout*>(layout())->insertWidget(static_cast<int>(labels_.size()) - 1, label);
    }
    for (std::size_t k = 0; k < labels_.size(); ++k) {
        labels_[k]->setVisible(k < findings.size());
        if (k >= findings.size()) continue;
        setRole(*labels_[k], findings[k].isAdvice() ? "caution" : "wrong");
        labels_[k]->setText(qt(findings[k].message) + ' ' + qi18n("Show ›"));
    }
    showCheck();
}

void FindingsList::showCheck() {
    const auto run = session_.run();
    const bool isClean =
        run && run->launch.hazardsChecked && run->launch.findings.empty() && session_.problem().isEmpty();
    const bool isSimulated = run && !session_.isRecording() && isPresetId(session_.device()) && run->launch.detail;
    checked_->setText(isClean                                ? translated("The simulator found no hazard.")
                      : session_.isChecking() || isSimulated ? translated("Checking for hazards…")
                                                             : "");
    checked_->setVisible(isClean || session_.isChecking() ||
                         (isSimulated && !run->launch.hazardsChecked && session_.problem().isEmpty()));
    check_->setVisible(session_.canCheck() && !isSimulated);
}

bool FindingsList::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::MouseButtonPress &&
        (event->type() != QEvent::KeyPress || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Return))
        return false;
    session_.showEvidence(session_.run()->findings.at(std::ranges::find(labels_, watched) - labels_.begin()));
    return true;
}

} // namespace gg
