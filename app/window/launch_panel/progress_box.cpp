#include "app/window/launch_panel/progress_box.h"

#include "app/window/widgets/style.h"
#include "core/analysis/narration.h"

#include <QGridLayout>
#include <QProgressBar>
#include <QPushButton>

namespace gg {

ProgressBox::ProgressBox(Session& session)
    : session_(session), bar_(new QProgressBar), text_(plainLabel("note")),
      estimate_(smallButton(translated("Estimate from a sample"))) {
    text_->setAccessibleDescription(translated("Progress"));
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    estimate_->setToolTip(translated("Run a few blocks from all over the grid, and take the others to be like them"));
    auto* cancel = smallButton(translated("Cancel"));
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addWidget(bar_, 0, 0, 1, 2);
    grid->addWidget(text_, 1, 0, 1, 2);
    grid->addWidget(estimate_, 2, 0);
    grid->addWidget(cancel, 2, 1);
    grid->addWidget(plainLabel("note", translated("An estimate does not compute the results."), true), 3, 0, 1, 2);
    hide();

    connect(cancel, &QPushButton::clicked, &session.engine, &Engine::cancel);
    connect(estimate_, &QPushButton::clicked, this, [this] {
        constexpr double wantedSeconds = 0.25;
        const auto [done, total, seconds] = session_.engine.progress().value_or(Progress{0, 0, 1});
        const auto blocks =
            std::max<std::int64_t>(8, std::llround(static_cast<double>(done) * wantedSeconds / seconds));
        if (session_.engine.task() == Task::RunningProgram)
            session_.programs.estimate(blocks);
        else
            session_.runs.setSample(blocks);
    });
    connect(&session.engine, &Engine::changed, this, &ProgressBox::refresh);
}

void ProgressBox::refresh() {
    const auto& progress = session_.engine.progress();
    setVisible(progress.has_value());
    if (!progress) return;
    bar_->setValue(static_cast<int>(progress->done * bar_->maximum() / progress->total));
    text_->setText(qt(progressText(*progress)));
    estimate_->setEnabled(progress->total > 8);
}

} // namespace gg
