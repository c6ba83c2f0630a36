#include "app/window/launch_panel/findings_list.h"

#include "app/window/widgets/link_label.h"
#include "app/window/widgets/style.h"

#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace gg {

FindingsList::FindingsList(Session& session)
    : session_(session), checked_(describedLabel("small", translated("The check for hazards"))),
      check_(smallButton(translated("Check on the simulator"))) {
    check_->setToolTip(
        translated("Run the same launch on the simulator, which finds races, bad indices and unset shared memory"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(checked_);
    column->addWidget(check_);
    showCheck();
    connect(check_, &QPushButton::clicked, &session.inspector, &Inspector::checkHazards);
    connect(&session.runs, &Runs::changed, this, &FindingsList::showFindings);
    connect(&session.runs, &Runs::amended, this, &FindingsList::showFindings);
    connect(&session.engine, &Engine::changed, this, &FindingsList::showCheck);
    connect(&session.inspector, &Inspector::changed, this, &FindingsList::showCheck);
}

void FindingsList::showFindings() {
    const auto run = session_.runs.current();
    const auto findings = run ? std::span(run->findings) : std::span<const Finding>();
    while (labels_.size() < findings.size()) {
        QLabel* label = labels_.emplace_back(describedLabel("caution", translated("Finding")));
        label->setToolTip(translated("Click to see the evidence"));
        makeClickable(*label,
                      [this, k = labels_.size() - 1] { showEvidence(session_.runs.current()->findings.at(k)); });
        static_cast<QVBoxLayout*>(layout())->insertWidget(static_cast<int>(labels_.size()) - 1, label);
    }
    for (std::size_t k = 0; k < labels_.size(); ++k) {
        labels_[k]->setVisible(k < findings.size());
        if (k >= findings.size()) continue;
        setRole(*labels_[k], findings[k].isAdvice() ? "caution" : "wrong");
        labels_[k]->setText(qt(findings[k].message) + ' ' + qi18n("Show\u00a0›"));
    }
    showCheck();
}

void FindingsList::showCheck() {
    const auto run = session_.runs.current();
    const bool isClean =
        run && run->launch.hazardsChecked && run->launch.findings.empty() && session_.engine.problem().isEmpty();
    const bool isSimulated =
        run && !session_.runs.isRecording() && isPresetId(session_.devices.current()) && run->launch.detail;
    const bool isCheckDue = isSimulated && !run->launch.hazardsChecked && session_.engine.problem().isEmpty();
    checked_->setText(isClean ? translated("The simulator found no hazard.") : translated("Checking for hazards…"));
    checked_->setVisible(isClean || session_.inspector.isChecking() || isCheckDue);
    check_->setVisible(session_.inspector.canCheck() && !isSimulated);
}

void FindingsList::showEvidence(const Finding& finding) {
    if (finding.isAdvice())
        session_.view.showEvidence(finding);
    else
        session_.stepping.show(finding);
}

} // namespace gg
