#include "app/window/launch_panel/findings_list.h"

#include "app/window/widgets/card.h"
#include "app/window/widgets/link_label.h"
#include "app/window/widgets/style.h"
#include "core/base/text.h"
#include "core/device/presets.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>

namespace gg {
namespace {

QString entryText(const Finding& finding, const QString& message) {
    return message + qt(finding.countText()) + ' ' + qi18n("Show\u00a0›") + '\n' + qi18n("Fix: {}", finding.fix);
}

QString cleanText(bool hasProgramRun, const Document& document) {
    if (hasProgramRun) return translated("The simulator found no hazard in the program.");
    return document.hasMain() ? translated("The simulator found no hazard in this launch. The host's code has not been "
                                           "checked: run the program for that.")
                              : translated("The simulator found no hazard in this launch.");
}

bool hasRunOnGpu(const Program* program) {
    return program && program->isLive && program->trace.origin == Origin::Measured;
}

QString headingText(const std::vector<Finding>& findings) {
    const auto advice = std::ranges::count_if(findings, &Finding::isAdvice);
    std::vector<std::string> parts;
    if (advice < std::ssize(findings)) parts.push_back(counted(std::ssize(findings) - advice, "mistake"));
    if (advice > 0) parts.push_back(counted(advice, "hint"));
    return qt(join(parts, " · "));
}

} // namespace

FindingsList::FindingsList(Session& session, int width)
    : session_(session), heading_(plainLabel("heading")), problem_(describedLabel("wrong", translated("Problem"))),
      checked_(describedLabel("small", translated("The check for hazards"))),
      check_(smallButton(translated("Check on the simulator"))) {
    setAccessibleName(qi18n("Findings"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    auto* contents = new CardSurface;
    contents->setFixedWidth(width);
    column_ = new QVBoxLayout(contents);
    column_->setContentsMargins(0, 4, 0, 0);
    column_->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{heading_, problem_, checked_, check_})
        column_->addWidget(widget);
    setWidget(contents);
    setWidgetResizable(true);
    contents->setAutoFillBackground(false);
    contents->installEventFilter(this);

    check_->setToolTip(translated("Run the same on the simulator, which finds races, bad indices and unset memory"));
    check_->setFocusPolicy(Qt::TabFocus); // It goes away once it is clicked, and would pass the focus to a figure.
    problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    makeClickable(*problem_, [this] {
        if (const auto fault = session_.document.results().problem.fault) session_.findings.showEvidence(*fault);
    });
    showFindings();
    connect(check_, &QPushButton::clicked, this, &FindingsList::check);
    connect(&session.findings, &Findings::changed, this, &FindingsList::showFindings);
    connect(&session.engine, &Engine::changed, this, &FindingsList::showFindings);
    connect(&session.runs, &Runs::amended, this, &FindingsList::showCheck);
    connect(&session.inspector, &Inspector::changed, this, &FindingsList::showCheck);
}

void FindingsList::setMostHeight(int height) {
    mostHeight_ = height;
    fit();
}

bool FindingsList::eventFilter(QObject* watched, QEvent* event) {
    if (watched == widget() && event->type() == QEvent::LayoutRequest) fit();
    return QScrollArea::eventFilter(watched, event);
}

void FindingsList::fit() {
    const int width = widget()->maximumWidth();
    setFixedHeight(std::min(mostHeight_, column_->hasHeightForWidth() ? column_->totalHeightForWidth(width)
                                                                      : column_->totalSizeHint().height()));
}

void FindingsList::showFindings() {
    const Results& results = session_.document.results();
    const auto& fault = results.problem.fault;
    QString problem = shortened(results.problem.text);
    if (fault) problem = entryText(*fault, problem);
    if (!problem.isEmpty() && results.run && !session_.findings.program())
        problem += '\n' + qi18n("The pictures show the last good run.");
    setRole(*problem_, fault && fault->isAdvice() ? "caution" : "wrong");
    problem_->setCursor(fault ? Qt::PointingHandCursor : Qt::IBeamCursor);
    problem_->setText(problem);
    problem_->setHidden(problem.isEmpty());

    listed_ = session_.findings.all();
    heading_->setText(headingText(listed_));
    heading_->setHidden(listed_.empty());
    std::erase_if(listed_, [&](const Finding& finding) {
        return fault && finding.kind == fault->kind && finding.message == fault->message;
    });
    while (labels_.size() < listed_.size()) {
        QLabel* label = labels_.emplace_back(describedLabel("caution", translated("Finding")));
        label->setToolTip(translated("Click to see the evidence"));
        makeClickable(*label,
                      [this, k = labels_.size() - 1] { session_.findings.showEvidence(Finding(listed_.at(k))); });
        column_->insertWidget(column_->indexOf(checked_), label);
    }
    for (std::size_t k = 0; k < labels_.size(); ++k) {
        labels_[k]->setVisible(k < listed_.size());
        if (k >= listed_.size()) continue;
        const Finding& finding = listed_[k];
        const bool isElsewhere = finding.file != session_.document.spec().source.name;
        setRole(*labels_[k], finding.isAdvice() ? "caution" : "wrong");
        labels_[k]->setText(entryText(finding, qt((isElsewhere ? finding.file + ": " : "") + finding.message)));
    }
    showCheck();
}

void FindingsList::showCheck() {
    const auto run = session_.runs.current();
    const Program* program = session_.findings.program();
    const bool hasProblem = !session_.engine.problem().isEmpty();
    const bool isSimulated =
        run && !session_.runs.isRecording() && isPresetId(session_.devices.current()) && run->launch.detail;
    const bool isChecking =
        session_.inspector.isChecking() || (isSimulated && !run->launch.hazardsChecked && !hasProblem);
    const auto isWorry = [](const Finding& finding) {
        return severityOf(finding.kind) != Severity::Advice && !finding.mayBeHarmless;
    };
    QString state;
    if (isChecking)
        state = translated("Checking for hazards…");
    else if (program && !program->unchecked.empty())
        state = qt(join(program->unchecked, " "));
    else if (run && run->launch.hazardsChecked && !hasProblem && std::ranges::none_of(session_.findings.all(), isWorry))
        state = cleanText(program != nullptr, session_.document);
    say(*checked_, state);
    check_->setVisible(hasRunOnGpu(program) ? !session_.engine.isBusy()
                                            : session_.inspector.canCheck() && !isSimulated);
}

void FindingsList::check() {
    const Program* program = session_.findings.program();
    if (!hasRunOnGpu(program)) return session_.inspector.checkHazards();
    session_.devices.use(presetLike(program->trace.device));
    emit session_.programs.runWanted();
}

} // namespace gg
