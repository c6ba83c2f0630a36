#include "app/window/launch_panel.h"

#include "app/window/findings_list.h"
#include "app/window/launch_controls.h"
#include "app/window/progress_box.h"
#include "app/window/style.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"

#include <QComboBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTimer>

namespace gg {
namespace {

QLabel* addLabel(QBoxLayout& column, const char* name, const char* role, bool wraps = true) {
    auto* label = plainLabel(role, {}, wraps);
    label->setObjectName(name);
    label->hide();
    column.addWidget(label);
    return label;
}

void addHeading(QBoxLayout& column, const QString& text) {
    auto* rule = new QFrame;
    rule->setObjectName("rule");
    column.addSpacing(2);
    column.addWidget(rule);
    column.addWidget(plainLabel("heading", text));
}

/// Hides a label that has nothing to say, and keeps a compiler's or a kernel's flood of text short.
void say(QLabel& label, const QString& text) {
    constexpr int longest = 1500;
    label.setText(text.size() > longest ? text.left(longest) + "…" : text);
    label.setHidden(text.isEmpty());
}

} // namespace

LaunchPanel::LaunchPanel(Session& session)
    : Card(translated("Launch")), session_(session), kernels_(new QComboBox),
      runAgain_(new QPushButton(translated("Run again"))), runAll_(new QPushButton(translated("Run every block"))) {
    header->addWidget(status_, 1);
    QVBoxLayout* column = addScrollingColumn();
    kernels_->setObjectName("kernels");
    kernels_->setAccessibleName(qi18n("Kernel"));
    kernels_->hide();
    column->addWidget(kernels_);
    kernel_ = addLabel(*column, "kernel", "code");
    chevrons_ = addLabel(*column, "chevrons", "chevrons", false);
    recording_ = addLabel(*column, "recording", "caution");
    runAgain_->setObjectName("runAgain");
    runAgain_->hide();
    column->addWidget(runAgain_);
    column->addWidget(new LaunchControls(session));
    // What changes during a drag lies below the sliders, so that they stay under the pointer.
    column->addWidget(new ProgressBox(session));
    problem_ = addLabel(*column, "problem", "wrong");
    verdict_ = addLabel(*column, "verdict", "right");
    warning_ = addLabel(*column, "warning", "caution");
    runAll_->setObjectName("runAll");
    runAll_->hide();
    column->addWidget(runAll_);
    column->addWidget(new FindingsList(session));
    output_ = addLabel(*column, "output", "code");
    for (auto* label : {problem_, output_}) label->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* results = new QVBoxLayout(results_);
    results->setContentsMargins({});
    results->setSpacing(6);
    addHeading(*results, figures::occupancy.title());
    auto* occupancy = new FigureView(session, figures::occupancy);
    occupancy->setFixedHeight(84);
    results->addWidget(occupancy);
    addHeading(*results, translated("What you are seeing"));
    for (auto*& sentence : sentences_) sentence = addLabel(*results, "sentence", "body");
    prompt_ = addLabel(*results, "prompt", "prompt");
    method_ = addLabel(*results, "method", "small");
    results_->hide();
    column->addWidget(results_);
    column->addStretch(1);

    connect(kernels_, &QComboBox::textActivated, this,
            [this](const QString& name) { session_.chooseKernel(name.toStdString()); });
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &LaunchPanel::showStory);
    connect(runAll_, &QPushButton::clicked, this, [this] { session_.setSample(0); });
    connect(runAgain_, &QPushButton::clicked, &session, &Session::runAgain);
    connect(&session, &Session::specChanged, this, &LaunchPanel::showSpec);
    connect(&session, &Session::runChanged, this, &LaunchPanel::showRun);
    connect(&session, &Session::detailChanged, this, &LaunchPanel::showRun);
    connect(&session, &Session::statusChanged, this, &LaunchPanel::showStatus);
    connect(&session, &Session::themeChanged, this, &LaunchPanel::showStatus);
}

void LaunchPanel::showSpec() {
    const LaunchSpec& spec = session_.spec();
    const auto& run = session_.run();
    const bool hasRun = run && run->trace.spec.source.name == spec.source.name && run->trace.spec.kernel == spec.kernel;
    say(*kernel_, qt(hasRun ? run->launch.kernel : spec.kernel.empty() ? spec.source.name : spec.kernel));
    QStringList kernels;
    if (const auto& found = session_.description())
        std::ranges::transform(found->kernels, std::back_inserter(kernels), qt);
    setItems(*kernels_, kernels, static_cast<int>(kernels.indexOf(qt(spec.kernel))));
    kernels_->setVisible(kernels.size() > 1);
    if (kernels.size() > 1) kernel_->hide();

    QString chevrons = "<<<?>>>";
    try {
        chevrons = qt(chevronText(evaluate(spec).shape));
    } catch (const Refusal&) { // NOLINT(bugprone-empty-catch): the session reports it
    }
    chevrons_->setToolTip(plainTip(chevrons));
    if (chevrons_->fontMetrics().horizontalAdvance(chevrons) > chevrons_->parentWidget()->width())
        chevrons.remove("dim3").remove(' ');
    say(*chevrons_, chevrons);
}

void LaunchPanel::showRun() {
    const Run& run = *session_.run();
    showSpec();
    results_->show();
    // Wrapping these takes a tenth of a slider's move, so out of sight they wait until it rests.
    const auto isDragged = std::ranges::any_of(findChildren<QSlider*>(), &QSlider::isSliderDown);
    if (isDragged && results_->visibleRegion().boundingRect().bottom() < sentences_[0]->y())
        rest_.start(100);
    else
        showStory();
    runAll_->setVisible(run.launch.sampledBlocks > 0 && !session_.isRecording());
    const bool isGuessed = std::ranges::any_of(run.trace.spec.arguments, &Argument::isGuessed);
    say(*warning_,
        (qt(caveatText(run.launch)) + (isGuessed ? translated(" Some arguments are guessed; see the Code page.") : ""))
            .trimmed());
}

void LaunchPanel::showStory() {
    const Run& run = *session_.run();
    auto story = narrate(run.launch, run.schedule);
    story.resize(sentences_.size());
    for (std::size_t k = 0; k < story.size(); ++k) say(*sentences_[k], unbroken(story[k]));
    say(*prompt_, session_.isRecording() ? "" : unbroken(run.trace.spec.lesson.prompt));
    auto notes = countingNotes(run.launch);
    notes.insert(notes.begin(), methodText(run.trace, run.launch));
    say(*method_, unbroken(join(notes, " ")));
}

void LaunchPanel::showStatus() {
    const Theme& theme = session_.theme();
    const QString& problem = session_.problem();
    if (!session_.isBusy())
        status_->setText(session_.isRecording() ? translated("recorded")
                         : problem.isEmpty()    ? translated("live")
                                                : translated("stopped"),
                         theme.muted);
    // Most runs are over before this could be read, so it waits.
    else
        QTimer::singleShot(250, this, [this] {
            if (session_.isBusy()) status_->setText(translated("running…"), session_.theme().accent);
        });

    say(*problem_, problem.isEmpty() || !session_.run()
                       ? problem
                       : problem + '\n' + qi18n("The pictures show the last good run."));
    say(*output_, qt(session_.output()).trimmed());
    say(*recording_,
        !session_.isRecording() ? ""
        : session_.program() && !session_.spec().captured
            ? translated("This launch's memory was not kept. Running it again takes guessed arguments.")
            : translated("This is a saved trace. Run it again to use the sliders, or to look into any block."));
    runAgain_->setVisible(session_.isRecording());

    QStringList verdicts;
    bool right = true;
    for (const auto& verdict :
         session_.run() && problem.isEmpty() ? session_.run()->launch.verdicts : std::vector<Verdict>()) {
        verdicts << (verdict.wrong == 0 ? "✓ " : "✗ ") + qt(verdictText(verdict));
        right = right && verdict.wrong == 0;
    }
    setRole(*verdict_, right ? "right" : "wrong");
    say(*verdict_, verdicts.join('\n'));
}

} // namespace gg
