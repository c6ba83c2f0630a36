#include "app/window/model/machine_reader.h"

namespace gg {

MachineReader::MachineReader(const Document& document, Engine& engine, Runs& runs)
    : document_(document), engine_(engine), runs_(runs), job_(document) {
    rest_.setSingleShot(true);
    rest_.setInterval(200);
    connect(&rest_, &QTimer::timeout, this, &MachineReader::read);
    connect(&runs, &Runs::changed, this, [this] { isWanted() ? rest_.start() : rest_.stop(); });
    connect(&runs, &Runs::started, &rest_, &QTimer::stop);
}

bool MachineReader::isWanted() const {
    const auto run = runs_.current();
    return run && document_.results().state == Results::State::Live && !run->launch.machineCode &&
           run->launch.whyNoMachineCode.empty() && (run->launch.awaitsHints || runs_.options().record.detail);
}

void MachineReader::read() {
    if (!isWanted()) return;
    job_.submit(
        [this, run = runs_.current(), spec = runs_.current()->trace.spec](const std::stop_token&) -> LatestJob::Finish {
            try {
                const auto kernel = engine_.runner.kernels.kernel(spec, evaluate(spec), run->trace.device);
                const bool changesTimes = kernel->disassembly().hints && run->launch.awaitsHints;
                return [this, run, kernel, changesTimes] {
                    // A run that is under way takes this one's place anyway, and one that has failed would only fail
                    // again.
                    const bool isReplaced = engine_.task() == Task::Running || engine_.task() == Task::Compiling;
                    if (changesTimes && run == runs_.current() && !isReplaced && engine_.problem().isEmpty())
                        runs_.repeat();
                    else
                        runs_.amend(*run, [&](Launch& launch) { kernel->giveMachineCodeTo(launch); });
                };
            } catch (const std::exception& error) {
                return [this, run, why = std::string(error.what())] {
                    runs_.amend(*run, [&](Launch& launch) { launch.whyNoMachineCode = why; });
                };
            }
        });
}

} // namespace gg
