#include "app/window/pages/run_summary.h"

#include "app/window/widgets/style.h"
#include "core/analysis/narration.h"
#include "core/base/text.h"
#include "core/compile/compiler.h"

#include <QBoxLayout>
#include <QPlainTextEdit>

namespace gg {
namespace {

std::string tupleText(const Dim3& size) {
    const std::array axes{size.x, size.y, size.z};
    return size.dimensions() == 1 ? std::to_string(size.x)
                                  : fmt::format("({})", fmt::join(std::span(axes).first(size.dimensions()), ", "));
}

QString launchStatement(const Document& document, const Run* run) {
    const auto& found = document.description();
    const std::string kernel = run ? run->launch.kernel : found ? found->kernel : "";
    if (kernel.empty()) return {};
    std::vector<std::string> names;
    for (const Parameter& parameter : found ? std::span(found->signature.parameters) : std::span<const Parameter>())
        if (!parameter.isImplied) names.push_back(parameter.name);
    try {
        if (const gg::Shape shape = evaluate(document.spec()).shape; isPython(document.spec().source))
            return qt(fmt::format("{}[{}, {}]({})", kernel, tupleText(shape.grid), tupleText(shape.block),
                                  found ? join(names) : "…"));
        return qt(
            fmt::format("{}{}({});", kernel, chevronText(evaluate(document.spec()).shape), found ? join(names) : "…"));
    } catch (const Refusal&) {
        return {}; // The run reports it.
    }
}

} // namespace

RunSummary::RunSummary(Session& session)
    : session_(session), launch_(describedLabel("launch", qi18n("The launch"))), time_(plainLabel("note")),
      problem_(describedLabel("wrong", qi18n("What is wrong"))),
      outputHeading_(plainLabel("heading", qi18n("Output of printf"))), output_(new QPlainTextEdit) {
    time_->setAccessibleDescription(qi18n("The kernel's time"));
    output_->setObjectName("printed");
    output_->setAccessibleName(outputHeading_->text());
    output_->setReadOnly(true);
    output_->setLineWrapMode(QPlainTextEdit::NoWrap);
    auto* rule = new QFrame;
    rule->setObjectName("rule");
    auto* row = new QHBoxLayout;
    row->addWidget(launch_, 1);
    row->addWidget(time_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(5);
    column->addWidget(rule);
    column->addLayout(row);
    for (QWidget* widget : std::initializer_list<QWidget*>{problem_, outputHeading_, output_})
        column->addWidget(widget);

    connect(&session.document, &Document::changed, this, &RunSummary::refresh);
    connect(&session.engine, &Engine::changed, this, &RunSummary::refresh);
    connect(&session.findings, &Findings::changed, this, &RunSummary::refresh);
    refresh();
}

void RunSummary::setTellsProblems(bool tells) {
    tellsProblems_ = tells;
    refresh();
}

void RunSummary::setAwaitsEdit(bool awaits) {
    if (std::exchange(awaitsEdit_, awaits) != awaits) refresh();
}

QString RunSummary::problemText() const {
    const Results& results = session_.document.results();
    const std::string& file = session_.document.spec().source.name;
    // The editor has the compiler's errors and the findings under their lines.
    if (!diagnosticsIn(results.problem.text.toStdString(), file).empty())
        return qi18n("The code does not compile yet, so the picture is of the last version that did.");
    if (!results.problem.text.isEmpty())
        return results.problem.text + (results.run ? ' ' + qi18n("The picture is of the last launch that ran.") : "");
    for (const Finding& finding : session_.findings.all())
        if (!finding.isAdvice() && (finding.line == 0 || finding.file != file)) return qt(finding.message);
    if (awaitsEdit_ && !session_.document.hasEdits()) return {};
    for (const Verdict& verdict : results.run ? std::span(results.run->launch.verdicts) : std::span<const Verdict>())
        if (verdict.wrong > 0) return qt(verdictText(verdict));
    return {};
}

void RunSummary::refresh() {
    constexpr int mostLines = 8, mostCharacters = 20'000;
    const Results& results = session_.document.results();
    const bool isOfLaunch = !results.program && !(tellsProblems_ && session_.document.hasMain());
    const Run* run = results.run.get();
    say(*launch_, isOfLaunch ? launchStatement(session_.document, run) : "");
    QString time;
    // The toy's times are made up, so a lesson on it leaves them to the figures that are about time.
    const bool isTimed = run && !(tellsProblems_ && run->trace.device.isToy());
    if (isTimed && isOfLaunch && results.problem.text.isEmpty()) {
        const std::string duration = timeText(run->schedule.durationNs());
        time = run->trace.origin == Origin::Measured ? qi18n("takes {}, measured", duration)
                                                     : qi18n("takes {}, simulated", duration);
    }
    say(*time_, time);
    say(*problem_, tellsProblems_ ? problemText() : "");

    const std::string& all = results.program ? results.program->trace.output : results.output;
    QString printed = qt(std::string_view(all).substr(0, mostCharacters)).trimmed();
    if (all.size() > mostCharacters) printed += "\n…";
    for (QWidget* widget : std::initializer_list<QWidget*>{outputHeading_, output_})
        widget->setVisible(!printed.isEmpty());
    if (printed != output_->toPlainText()) output_->setPlainText(printed);
    const int lines = std::min(output_->blockCount(), tellsProblems_ ? 2 : mostLines);
    output_->setFixedHeight(16 + lines * QFontMetrics(TextStyle{{}, 12, false, true}.font()).lineSpacing());
}

} // namespace gg
