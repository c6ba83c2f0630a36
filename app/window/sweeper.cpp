#include "app/window/sweeper.h"

#include "core/base/numbers.h"

namespace gg {

void Sweeper::start(const std::string& variation) {
    const Sweep plan(session_.spec(), variation);
    sweep_ = std::make_shared<Sweep>(plan);
    shareDone_ = 0;
    point_.reset();
    job_.submit([this, plan, options = session_.options()](const std::stop_token& stop) mutable {
        const auto tell = [&](const std::function<void()>& news) {
            QMetaObject::invokeMethod(this, [stop, news] {
                if (!stop.stop_requested()) news();
            });
        };
        runner_.kernels.forget(); // A header may have changed.
        for (std::size_t k = 0; k < plan.values.size() && !stop.stop_requested(); ++k) {
            const auto report = [&](double share) {
                tell([this, done = (static_cast<double>(k) + share) / static_cast<double>(plan.values.size())] {
                    shareDone_ = done, emit progressed();
                });
            };
            options.progress = [&](const Progress& progress) { report(ratioOf(progress.done, progress.total)); };
            tell([this, point = std::make_shared<Sweep::Point>(
                            plan.run(runner_, plan.values[k], options, Sweep::usualRepeats, stop))] {
                sweep_->points.push_back(std::move(*point));
                emit pointsChanged();
            });
            report(1);
        }
        return [this] { emit progressed(); };
    });
    emit pointsChanged();
    emit progressed();
}

void Sweeper::cancel() {
    job_.cancel();
    emit progressed();
}

void Sweeper::open(std::size_t point) {
    const Sweep::Point& chosen = sweep_->points.at(point);
    if (!chosen.problem.empty()) return;
    auto run = std::make_shared<Run>(chosen.trace.value());
    opened_ = run;
    point_ = point;
    session_.showLive(std::move(run));
}

} // namespace gg
