#include "app/window/model/engine.h"

#include "app/window/model/sentence.h"
#include "core/base/heap.h"

namespace gg {

Engine::Engine(Document& document, std::optional<Backend> standIn)
    : backend(std::move(standIn).value_or(Backend{
          [this] { return runner.gpus(); }, [this](const auto&... arguments) { return runner.run(arguments...).trace; },
          [this](const auto&... arguments) { return runner.inspect(arguments...); }})),
      document_(document), queue_(document) {
    keepFreedMemory();
    connect(&document, &Document::replaced, this, [this] { stop({}); });
    connect(&document, &Document::editRefused, this, &Engine::stop);
}

void Engine::submit(Task task, LatestJob::Job job) {
    task_ = task;
    progress_.reset();
    queue_.submit([this, job = std::move(job)](const std::stop_token& stop) -> LatestJob::Finish {
        try {
            return [this, finish = job(stop)] {
                progress_.reset();
                finish();
                emit changed();
            };
        } catch (const std::exception& error) {
            if (stop.stop_requested()) return nullptr;
            const bool needsWorker = dynamic_cast<const WorkerNeeded*>(&error) != nullptr;
            return [this, needsWorker, why = asSentence(error.what())] {
                report({why});
                if (needsWorker) emit workerNeeded(why);
            };
        }
    });
    emit changed();
}

void Engine::stop(const QString& why) {
    queue_.cancel();
    report({why});
}

void Engine::cancel() { stop(qi18n("Cancelled.")); }

void Engine::report(Problem problem) {
    document_.results().problem = std::move(problem);
    progress_.reset();
    emit changed();
}

void Engine::forgetKernels() {
    runner.kernels.forget();
    checker.kernels.forget();
}

ProgressListener Engine::progressUntil(const std::stop_token& stop) {
    return [this, stop](const Progress& progress) {
        constexpr double worthShowingSeconds = 0.4;
        if (progress.total > 0 && progress.seconds < worthShowingSeconds) return;
        tell(stop, [this, progress] {
            progress_ =
                progress.total > 0 ? std::optional(progress) : std::nullopt; // A program's launch may end first.
            emit changed();
        });
    };
}

} // namespace gg
