#include "app/window/model/sweeper.h"

#include "core/base/numbers.h"

namespace gg {

Sweeper::Sweeper(Document& document, Runs& runs) : document_(document), runs_(runs), queue_(document) {
    connect(&document, &Document::replaced, this, [this] {
        if (sweep()) return;
        emit pointsChanged();
        emit progressed();
    });
}

void Sweeper::start(const std::string& variation) {
    const Sweep plan(document_.spec(), variation);
    document_.results().sweep = std::make_shared<Sweep>(plan);
    shareDone_ = 0;
    openedRun_.reset();
    RunOptions options = runs_.options();
    options.record.sampleBlocks = 0;
    options.machineCode = MachineCodeUse::ForTimes;
    queue_.submit([this, plan, options](const std::stop_token& stop) {
        runPoints(plan, options, stop);
        return [this] { emit progressed(); };
    });
    emit pointsChanged();
    emit progressed();
}

/// This runs on the queue's thread.
void Sweeper::runPoints(const Sweep& plan, RunOptions options, const std::stop_token& stop) {
    runner_.kernels.forget(); // A header may have changed.
    for (std::size_t k = 0; k < plan.values.size() && !stop.stop_requested(); ++k) {
        const auto report = [&](double shareOfPoint) {
            const double done = (static_cast<double>(k) + shareOfPoint) / static_cast<double>(plan.values.size());
            queue_.tell(stop, [this, done] {
                shareDone_ = done;
                emit progressed();
            });
        };
        options.progress = [&](const Progress& progress) { report(ratioOf(progress.done, progress.total)); };
        const auto point =
            std::make_shared<Sweep::Point>(plan.run(runner_, plan.values[k], options, Sweep::usualRepeats, stop));
        queue_.tell(stop, [this, point] {
            document_.results().sweep->points.push_back(std::move(*point));
            emit pointsChanged();
        });
        report(1);
    }
}

void Sweeper::cancel() {
    queue_.cancel();
    emit progressed();
}

void Sweeper::open(std::size_t point) {
    const Sweep::Point& chosen = sweep()->points.at(point);
    if (!chosen.problem.empty()) return;
    auto run = std::make_shared<Run>(chosen.trace.value());
    openedRun_ = run;
    openedPoint_ = point;
    runs_.goBackTo(std::move(run));
}

std::optional<std::size_t> Sweeper::openPoint() const {
    const auto opened = openedRun_.lock();
    return opened && opened == runs_.current() ? std::optional(openedPoint_) : std::nullopt;
}

} // namespace gg
