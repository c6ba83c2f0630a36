#include "app/window/sweep_page.h"

#include "app/figures/sweep_chart.h"
#include "app/window/chart_card.h"
#include "app/window/style.h"
#include "app/window/sweep_view.h"
#include "core/analysis/narration.h"
#include "core/device/limits.h"

#include <QtWidgets>

namespace gg {
namespace {

/// Values that the launch is likely to take, for a start.
QString suggestedValues(const LaunchSpec& spec, const std::string& name) {
    if (name == "shared") return "0, 8192, 16384, 24576, 32768, 40960, 49152";
    const Evaluated now = evaluate(spec);
    const Variable* variable = spec.variable(name == "block.x"   ? spec.block[0]
                                             : name == "block.y" ? spec.block[1]
                                                                 : name);
    std::vector<std::int64_t> values = variable ? variable->choices : std::vector<std::int64_t>();
    const auto value = static_cast<std::int64_t>(std::clamp(realOf(now.scope.at(name)), 1.0, 1e15));
    if (values.empty() && name.starts_with("block.")) {
        const std::int64_t others = std::max<std::int64_t>(now.shape.block.volume() / value, 1);
        for (std::int64_t size = 1; size * others <= maxThreadsPerBlock; size *= 2)
            if (size * others >= threadsPerWarp) values.push_back(size);
    } else if (values.empty()) {
        const std::int64_t step = std::max<std::int64_t>(variable->step, 1);
        const std::int64_t most = variable->max > variable->min ? variable->max : INT64_MAX;
        for (std::int64_t size = std::max({value / 8 / step * step, variable->min, step});
             size <= std::min(std::max<std::int64_t>(2 * value, 32), most); size *= 2)
            values.push_back(size);
    }
    return qt(fmt::format("{}", fmt::join(values, ", ")));
}

} // namespace

SweepPage::SweepPage(Session& session)
    : session_(session), sweeper_(session), names_(new QComboBox), counters_(new QComboBox), values_(new QLineEdit),
      go_(smallButton("sweepButton", {}, {})), bar_(new QProgressBar), status_(plainLabel("small", {}, true)) {
    counters_->setObjectName("sweptCounter");
    counters_->setAccessibleName(qi18n("The counter that is plotted"));
    counters_->setMaxVisibleItems(24);
    counters_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(&sweeper_, &Sweeper::pointsChanged, this, &SweepPage::showCounters); // Before the charts, which ask it
    connect(counters_, &QComboBox::activated, this,
            [this] { chosenCounter_ = counters_->currentData().toString().toStdString(); });

    auto* swept =
        makeSplitter("sweepCharts", Qt::Horizontal, {{makeChart(0), 36}, {makeChart(1), 30}, {makeChart(2), 34}});
    auto* calculator = makeSplitter("calculatorCharts", Qt::Horizontal,
                                    {{makeChartCard(session, figures::occupancyByBlock), 36},
                                     {makeChartCard(session, figures::occupancyByRegisters), 30},
                                     {makeChartCard(session, figures::occupancyByShared), 34}});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addWidget(makeControls());
    column->addWidget(makeSplitter("sweepRows", Qt::Vertical, {{swept, 56}, {calculator, 44}}), 1);

    connect(&session, &Session::runChanged, this, &SweepPage::showNames);
    connect(&sweeper_, &Sweeper::progressed, this, &SweepPage::showProgress);
    showProgress();
}

Card* SweepPage::makeControls() {
    names_->setObjectName("sweptName");
    names_->setAccessibleName(qi18n("What to vary"));
    names_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    values_->setObjectName("sweptValues");
    values_->setAccessibleName(qi18n("The values, with commas between them"));
    go_->setProperty("role", "primary");
    go_->setFixedWidth(80);
    bar_->setAccessibleName(qi18n("The sweep's progress"));
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    bar_->setFixedWidth(120);
    status_->setObjectName("sweepStatus");

    auto* card = new Card(qi18n("Sweep"));
    card->header->addWidget(names_);
    card->header->addWidget(values_, 1);
    card->header->addWidget(bar_);
    card->header->addWidget(go_);
    card->header->setSpacing(6);
    card->body->addWidget(status_);
    const auto begin = [this] { start(names_->currentText() + '=' + values_->text()); };
    connect(names_, &QComboBox::activated, this, [this] { values_->setText(names_->currentData().toString()); });
    connect(values_, &QLineEdit::returnPressed, this, begin);
    connect(go_, &QPushButton::clicked, this, [this, begin] { sweeper_.isBusy() ? sweeper_.cancel() : begin(); });
    return card;
}

Card* SweepPage::makeChart(std::size_t which) {
    const std::array titles{qi18n("Time"), qi18n("Occupancy"), qi18n("Counter")};
    auto* card = new Card(titles.at(which));
    auto* chart = new SweepChartView(session_, sweeper_, [this, which] { return facts()[which]; });
    chart->setObjectName(QString("sweepChart%1").arg(which));
    chart->setAccessibleName(titles[which]);
    auto* note = new Note;
    note->follow([this, which] {
        return std::pair(sweeper_.sweep() ? sweepNote(*sweeper_.sweep(), facts()[which]) : "", session_.theme().muted);
    });
    connect(chart, &QCustomPlot::afterReplot, note, qOverload<>(&QWidget::update));
    if (which == 2) {
        card->header->addWidget(counters_);
        connect(counters_, &QComboBox::activated, chart, &SweepChartView::refresh);
    }
    card->header->addWidget(note, 1);
    card->body->addWidget(chart);
    return card;
}

std::vector<std::string> SweepPage::facts() const {
    return {"time", "occupancy", counters_->currentData().toString().toStdString()};
}

void SweepPage::start(const QString& variation) {
    names_->setCurrentText(variation.section('=', 0, 0));
    values_->setText(variation.section('=', 1));
    try {
        sweeper_.start(variation.toStdString());
    } catch (const Refusal& refusal) {
        setRole(*status_, "wrong");
        status_->setText(asSentence(refusal.what()));
    }
}

void SweepPage::showNames() {
    const LaunchSpec& spec = session_.run()->trace.spec;
    QStringList names{"block.x"};
    if (session_.run()->launch.shape.dimensions() > 1) names << "block.y";
    for (const Variable& variable : spec.variables) names << qt(variable.name);
    names << "shared";
    const QStringList offer = names + QStringList{qt(spec.source.name), qt(spec.lesson.id)};
    if (std::exchange(offered_, offer) == offer) return;
    names_->clear();
    try {
        for (const QString& name : names) names_->addItem(name, suggestedValues(spec, name.toStdString()));
    } catch (const Refusal&) {
        offered_.clear(); // A damaged trace's launch has no values.
    }
    values_->setText(names_->currentData().toString());
}

void SweepPage::showCounters() {
    counters_->clear();
    for (const Fact& counter : countersOf(*sweeper_.sweep())) counters_->addItem(counter.label, counter.id);
    if (chosenCounter_) counters_->setCurrentIndex(std::max(0, counters_->findData(qt(*chosenCounter_))));
}

void SweepPage::showProgress() {
    go_->setText(sweeper_.isBusy() ? qi18n("Cancel") : qi18n("Sweep"));
    bar_->setVisible(sweeper_.isBusy());
    bar_->setValue(qRound(sweeper_.shareDone() * bar_->maximum()));
    counters_->setVisible(counters_->count() > 0);
    setRole(*status_, "small");
    const auto sweep = sweeper_.sweep();
    if (!sweep)
        return status_->setText(qi18n(
            "Run the launch with each value. Below: the occupancy that other launches of this kernel would have."));
    QStringList parts{qi18n("{} of {} done", sweep->points.size(), sweep->values.size())};
    if (const Trace* any = sweep->anyTrace())
        parts << qt(any->launch().kernel) << qt(provenanceText(*any)) << qi18n("Click a point to open its run");
    if (const auto failed =
            std::ranges::find_if(sweep->points, [](const auto& point) { return !point.problem.empty(); });
        failed != sweep->points.end())
        parts << qt(fmt::format("✗ {} = {}: {}", sweep->name, numberText(failed->value), failed->problem)).left(240);
    status_->setText(parts.join(" · "));
}

} // namespace gg
