#include "app/window/launch_panel/launch_panel.h"

#include "app/window/launch_panel/findings_list.h"
#include "app/window/launch_panel/kernel_choice.h"
#include "app/window/launch_panel/launch_controls.h"
#include "app/window/launch_panel/program_offer.h"
#include "app/window/launch_panel/progress_box.h"
#include "app/window/widgets/link_label.h"
#include "app/window/widgets/style.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"
#include "core/source/guess.h"

#include <QComboBox>
#include <QPushButton>
#include <QTimer>

namespace gg {
namespace {

QLabel* addLabel(QBoxLayout& column, const char* role, const QString& description, bool wraps = true) {
    auto* label = plainLabel(role, {}, wraps);
    label->setAccessibleDescription(description);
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

} // namespace

LaunchPanel::LaunchPanel(Session& session)
    : Card(translated("Launch")), session_(session), kernels_(new KernelChoice(session.document)),
      controls_(new LaunchControls(session)), occupancy_(new FigureView(session, figures::occupancy)),
      runAgain_(new QPushButton(translated("Run again"))), runAll_(new QPushButton(translated("Run every block"))) {
    header->addWidget(status_, 1);
    QVBoxLayout* column = addScrollingColumn();
    column->addWidget(kernels_);
    kernel_ = addLabel(*column, "code", translated("Kernel"));
    chevrons_ = addLabel(*column, "chevrons", translated("The launch's shape"), false);
    prompt_ = addLabel(*column, "prompt", translated("Something to try"));
    recording_ = addLabel(*column, "caution", translated("About this recording"));
    runAgain_->hide();
    column->addWidget(runAgain_);
    column->addWidget(new ProgramOffer(session));
    column->addWidget(controls_);
    // What changes during a drag lies below the sliders, so that they stay under the pointer.
    guesses_ = addLabel(*column, "guess", translated("What is guessed"));
    column->addWidget(new ProgressBox(session));
    verdict_ = addLabel(*column, "right", translated("Verdict"));
    warning_ = addLabel(*column, "caution", translated("Warning"));
    runAll_->hide();
    column->addWidget(runAll_);
    makeClickable(*verdict_, [this] {
        for (const Verdict& verdict : session_.runs.current()->launch.verdicts)
            if (verdict.wrong > 0) return session_.stepping.show(verdict);
    });

    auto* results = new QVBoxLayout(results_);
    results->setContentsMargins({});
    results->setSpacing(6);
    addHeading(*results, figures::occupancy.title());
    occupancy_->setFixedHeight(84);
    results->addWidget(occupancy_);
    addHeading(*results, translated("What you are seeing"));
    for (auto*& sentence : sentences_) sentence = addLabel(*results, "body", translated("What you are seeing"));
    bound_ = addLabel(*results, "body", translated("What bounds the kernel"));
    method_ = addLabel(*results, "small", translated("How the numbers were found"));
    results_->hide();
    column->addWidget(results_);
    column->addStretch(1);
    // These stay in sight however the rest is scrolled.
    outputHeading_ = addLabel(*body, "heading", translated("A heading"), false);
    output_ = addLabel(*body, "code", translated("What the kernel printed"));
    output_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    findings_ = new FindingsList(session, column->parentWidget()->width());
    body->addWidget(findings_);

    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &LaunchPanel::showStory);
    connect(runAll_, &QPushButton::clicked, this, [this] { session_.runs.setSample(0); });
    connect(runAgain_, &QPushButton::clicked, &session.runs, &Runs::runAgain);
    connect(&session.document, &Document::changed, this, &LaunchPanel::showSpec);
    connect(&session.runs, &Runs::changed, this, &LaunchPanel::showRun);
    connect(&session.runs, &Runs::amended, this, &LaunchPanel::showRun);
    connect(&session.engine, &Engine::changed, this, &LaunchPanel::showStatus);
    connect(&session.view, &View::themeChanged, this, &LaunchPanel::showStatus);
}

void LaunchPanel::resizeEvent(QResizeEvent* event) {
    findings_->setMostHeight(height() * 45 / 100);
    Card::resizeEvent(event);
}

void LaunchPanel::showSpec() {
    const LaunchSpec& spec = session_.document.spec();
    const auto run = session_.runs.current();
    const std::string& asked = spec.kernel.empty() ? spec.source.name : spec.kernel;
    say(*kernel_, qt(run && run->trace.spec.kernel == spec.kernel ? run->launch.kernel : asked));
    say(*prompt_, session_.runs.isRecording() ? "" : unbroken(spec.lesson.prompt));
    say(*guesses_, spec.lesson.id.empty() ? qt(guessText(spec)) : "");
    kernels_->setPlaceholderText(kernel_->text()); // A program names its kernels as the linker does.
    kernels_->setVisible(kernels_->count() > 1);
    if (kernels_->count() > 1) kernel_->hide();

    QString chevrons = "<<<?>>>";
    try {
        chevrons = qt(chevronText(evaluate(spec).shape));
    } catch (const Refusal&) { // NOLINT(bugprone-empty-catch): the run reports it
    }
    chevrons_->setToolTip(plainTip(chevrons));
    if (chevrons_->fontMetrics().horizontalAdvance(chevrons) > chevrons_->parentWidget()->width())
        chevrons.remove("dim3").remove(' ');
    say(*chevrons_, chevrons);
}

void LaunchPanel::showRun() {
    const auto run = session_.runs.current();
    showSpec();
    results_->setVisible(run != nullptr);
    if (!run) return say(*warning_, {});
    // Wrapping the story takes a tenth of a slider's move, so while it is out of sight it waits until the slider rests.
    if (controls_->isDragged() && results_->visibleRegion().boundingRect().bottom() < sentences_[0]->y())
        rest_.start(100);
    else
        showStory();
    std::vector<std::string> warnings = run->launch.inputNotes();
    warnings.insert(warnings.begin(), caveatText(run->launch));
    say(*warning_, qt(join(warnings, " ")).trimmed());
}

void LaunchPanel::showStory() {
    if (!session_.runs.current()) return;
    const Run& run = *session_.runs.current();
    auto story = narrate(run.launch, run.schedule);
    story.resize(sentences_.size());
    for (std::size_t k = 0; k < story.size(); ++k) say(*sentences_[k], unbroken(story[k]));
    say(*bound_, run.findings.empty() ? unbroken(run.bound) : "");
    auto notes = countingNotes(run.launch, run.machine);
    notes.insert(notes.begin(), methodText(run.trace, run.launch));
    say(*method_, unbroken(join(notes, " ")));
}

void LaunchPanel::showStatus() {
    const Results& results = session_.document.results();
    constexpr qsizetype mostLines = 4, longestLine = 72;
    QStringList lines = qt(results.output).trimmed().split('\n');
    const qsizetype more = lines.size() - mostLines;
    lines = lines.mid(0, mostLines);
    for (QString& line : lines)
        if (line.size() > longestLine) line = line.left(longestLine) + "…";
    if (more > 0) lines << qi18n("… and {} on the Code page", counted(more, "more line"));
    say(*output_, lines.join('\n'));
    say(*outputHeading_, output_->isHidden() ? "" : qi18n("Output of printf"));

    const bool isRecording = session_.runs.isRecording();
    const bool lacksMemory = results.program && !session_.document.spec().captured;
    const QString howToRun =
        lacksMemory ? translated("This launch's memory was not kept. Running it again takes guessed arguments.")
                    : translated("This is a saved trace. Run it again to use the sliders, or to look into any block.");
    // A lesson runs its program whole, so its launches need not run again.
    const bool offersRun =
        isRecording && !(lacksMemory && results.program->isLive && !session_.document.spec().lesson.id.empty());
    say(*recording_, offersRun ? howToRun : "");
    runAgain_->setVisible(offersRun);
    const bool isSampled = results.run && results.run->launch.sampledBlocks > 0;
    runAll_->setVisible(isSampled && !isRecording && !session_.engine.progress() &&
                        session_.engine.task() != Task::RunningProgram);
    showActivity();
    showVerdicts();
}

void LaunchPanel::showActivity() {
    const QColor& muted = session_.view.theme().muted;
    if (session_.engine.isBusy()) {
        // Most runs are over before this could be read, so it waits.
        QTimer::singleShot(250, this, [this] {
            if (session_.engine.isBusy()) status_->setText(translated("running…"), session_.view.theme().accent);
        });
    } else if (session_.runs.isRecording()) {
        status_->setText(translated("recorded"), muted);
    } else {
        status_->setText(session_.engine.problem().isEmpty() ? translated("live") : translated("stopped"), muted);
    }
}

void LaunchPanel::showVerdicts() {
    const auto run = session_.engine.problem().isEmpty() ? session_.runs.current() : nullptr;
    QStringList verdicts;
    bool right = true;
    for (const Verdict& verdict : run ? std::span(run->launch.verdicts) : std::span<const Verdict>()) {
        verdicts << (verdict.wrong == 0 ? "✓ " : "✗ ") + qt(verdictText(verdict));
        if (right && verdict.wrong > 0) verdicts.last() += ' ' + qi18n("Show\u00a0›");
        right = right && verdict.wrong == 0;
    }
    verdict_->setCursor(right ? Qt::ArrowCursor : Qt::PointingHandCursor);
    setRole(*verdict_, right ? "right" : "wrong");
    say(*verdict_, verdicts.join('\n'));
}

} // namespace gg
