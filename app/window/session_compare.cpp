// The run that a session keeps, to compare later ones with.
#include "app/window/session.h"
#include "app/window/style.h"
#include "core/trace/trace_file.h"

namespace gg {

void Session::pin(std::shared_ptr<const Run> run) {
    pinned_ = std::move(run);
    emit pinnedChanged();
}

void Session::pinFile(const QString& path) {
    files_.submit([this, path](const std::stop_token&) -> std::function<void()> {
        try {
            return [this, run = std::make_shared<Run>(launchOf(openTrace(path.toStdString()), 0))] { pin(run); };
        } catch (const std::exception& error) {
            return [this, message = asSentence(error.what())] { emit openFailed(message); };
        }
    });
}

void Session::setCompares(bool compares) {
    if (std::exchange(compares_, compares) != compares) changeView([](ViewState&) {});
}

std::int64_t Session::lengthWith(const Run& run) const {
    return std::max(run.schedule.durationNs(), compares_ && pinned_ ? pinned_->schedule.durationNs() : 0);
}

} // namespace gg
