#include "app/cli/commands.h"

#include "app/cli/application.h"
#include "app/cli/outputs.h"
#include "app/serve/script_capture.h"
#include "app/serve/server.h"
#include "core/analysis/narration.h"
#include "core/analysis/program_timeline.h"
#include "core/analysis/run_findings.h"
#include "core/base/signals.h"
#include "core/base/text.h"
#include "core/capture/capture.h"
#include "core/device/limits.h"
#include "core/device/presets.h"
#include "core/launch_file/launch_file.h"
#include "core/lesson/course.h"
#include "core/report/report.h"
#include "core/trace/trace_file.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

namespace gg::cli {
namespace {

int printTrace(const Trace& trace, bool json) {
    print(report::of(trace, formatOf(json)));
    for (const auto* launch : trace.all<Launch>()) {
        if (!launch->fault()) continue;
        fmt::print(stderr, "gridglass: {}\n",
                   trace.program ? launch->fault()->message : allFindingsOf(trace).front().message);
        return Faulted;
    }
    if (!trace.program || trace.program->exitCode == 0) return Ran;
    fmt::print(stderr, "gridglass: {}\n", programNotes(trace).back());
    return Faulted;
}

void checkTraceName(const std::string& path) {
    if (!path.empty() && !isTracePath(path)) throw Refusal("a trace's name ends in .ggtrace, and {} does not", path);
}

} // namespace

int print(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Refusal("cannot write to standard output");
    return Ran;
}

void explainDefaultDevice(Runner& runner, const std::string& device) {
    if (!device.empty()) return;
    if (const Runner::Gpus& gpus = runner.gpus(); gpus.list.empty() && !gpus.isAbsent)
        fmt::print(stderr, "gridglass: {}\n", i18n("the simulator is used, because {}", gpus.whyNone));
}

void reach(Runner& runner, const LaunchOptions& launch) {
    explainDefaultDevice(runner, launch.device);
    const std::string host = hostOf(launch.device);
    if (host.empty() && launch.copiesWorker) throw Refusal("--copy-worker needs --device ssh:HOST");
    if (host.empty()) return;
    try {
        runner.connect(host);
    } catch (const WorkerNeeded& need) {
        std::string answer = launch.copiesWorker ? "y" : "";
        if (answer.empty() && ::isatty(STDIN_FILENO) != 0) {
            fmt::print(stderr, "gridglass: {}.\n{} [y/N] ", need.what(),
                       i18n("Copy it to .cache/gridglass in your home folder there?"));
            std::getline(std::cin, answer);
        }
        if (!lowerCase(answer).starts_with('y'))
            throw Refusal("{}; add --copy-worker to copy this one there", need.what());
        copyWorkerTo(host);
    }
}

ProgressListener progressPrinter(bool canSample) {
    return [reportedAt = 0.0, hasOffered = !canSample](const Progress& progress) mutable {
        constexpr double worthAnOfferSeconds = 30;
        if (progress.seconds < reportedAt) reportedAt = 0; // Another launch has begun.
        if (progress.seconds < 2 * reportedAt + 2) return;
        reportedAt = progress.seconds;
        fmt::print(stderr, "{}\n", i18n("Simulating: {}", progressText(progress)));
        if (progress.total > 64 && progress.secondsLeft() > worthAnOfferSeconds && !std::exchange(hasOffered, true))
            fmt::print(stderr, "{}\n",
                       translated("You can wait, or press Ctrl+C and add --sample 32. That estimates the time from 32 "
                                  "blocks, and does not compute the results."));
    };
}

void checkBlockIndex(std::int64_t block, const Dim3& grid) {
    if (block < 0 || block >= grid.volume())
        throw Refusal("there is no block {}: the grid has {}, counted from 0", block, grouped(grid.volume()));
}

int execute(const RunCommand& command) {
    checkTraceName(command.output);
    if (!command.launchFile.empty() && endingOf(command.launchFile) != ".toml")
        throw Refusal("a launch file's name ends in .toml, and {} does not", command.launchFile);
    RunOptions options = command.launch.runOptions();
    options.machineCode = MachineCodeUse::Kept;
    std::vector<Path> dumpFiles;
    for (const auto& dump : command.dumps) {
        const auto equals = dump.find('=');
        if (equals == std::string::npos || equals + 1 == dump.size())
            throw Refusal("--dump takes ARG=FILE, not '{}'", dump);
        options.dumps.push_back(dump.substr(0, equals));
        dumpFiles.emplace_back(dump.substr(equals + 1));
    }
    options.progress = progressPrinter(options.dumps.empty());
    Runner runner;
    const LaunchSpec spec = command.launch.spec(runner.kernels);
    std::vector<Path> outputs{command.output, command.launchFile};
    outputs.insert(outputs.end(), dumpFiles.begin(), dumpFiles.end());
    checkOutputs(outputs, inputsOf(command.launch, spec));
    if (const auto block = command.lanesOf) {
        if (!options.record.detail) throw Refusal("--lanes needs --detail full");
        checkBlockIndex(*block, evaluate(spec).shape.grid);
        options.record.detail->blocks = {*block};
    }
    if (!command.stepsOf.empty() && command.output.empty())
        throw Refusal("--steps needs -o, since the steps go into the trace");
    for (const std::int64_t block : command.stepsOf) checkBlockIndex(block, evaluate(spec).shape.grid);

    reach(runner, command.launch);
    if (command.measures) runner.measure(options.device);
    auto [trace, dumps] = runner.run(spec, options);
    // The report goes first, so that a file that cannot be written does not lose it.
    const int exitCode = printTrace(trace, command.json);
    if (!command.stepsOf.empty()) addSteps(trace, command.stepsOf, runner.kernels, command.launch.timeoutSeconds);
    if (!command.output.empty()) saveTrace(trace, command.output);
    if (!command.launchFile.empty()) saveLaunchFile(spec, command.launchFile, options.device);
    for (std::size_t k = 0; k < dumps.size(); ++k) dumps[k].save(dumpFiles[k]);
    return exitCode;
}

int execute(const CaptureCommand& command) {
    checkTraceName(command.output);
    ProgramRequest request{
        .includes = command.launch.includes, .defines = command.launch.defines, .arguments = command.arguments};
    for (const auto& path : command.sources) {
        if (std::ranges::count(std::array{".cu", ".cpp", ".cc", ".cxx", ".c", ".py"}, endingOf(path)) == 0)
            throw Refusal(
                "cannot compile {}: give .cu, .cpp or .c files or a .py script, and its own arguments after --", path);
        request.sources.push_back(Source::read(path));
        checkOutputs({command.output}, inputsOf(request.sources.back(), request.includes));
    }
    Runner runner;
    explainDefaultDevice(runner, command.launch.device);
    const DeferredSignal interruption;
    const std::stop_token stop = interruption.token();
    request.keepsStoppedRun = true;
    request.checksEveryBlock = command.checksAll;
    // Text comes out as it is printed, so that a program can ask for its input.
    if (!command.json)
        request.onOutput = [&](std::string_view text) {
            try {
                print(std::string(text));
            } catch (const Refusal&) {
                if (!stop.stop_requested()) throw;
            }
        };
    RunOptions options = command.launch.runOptions();
    const bool isScript = std::ranges::any_of(request.sources, isPython);
    if (isScript && options.record.sampleBlocks > 0)
        throw Refusal("--sample is for CUDA programs, since a script gets the results of each launch back");
    options.progress = progressPrinter(!isScript);
    Trace trace = isScript ? serve::captureScript(request, options, stop)
                           : captureProgram(runner, std::move(request), options, stop);
    // A signal may also have ended whatever reads the report, and failing to print must not lose the trace then.
    const bool savesFirst = stop.stop_requested();
    if (savesFirst && !command.output.empty()) saveTrace(trace, command.output);
    const std::string output = command.json ? trace.output : std::exchange(trace.output, {});
    if (!command.json && !output.empty() && !output.ends_with('\n')) print("\n");
    const int exitCode = printTrace(trace, command.json);
    trace.output = output;
    if (!savesFirst && !command.output.empty()) saveTrace(trace, command.output);
    return exitCode;
}

int execute(const ServeCommand&) {
    const auto application = startOffscreen();
    std::signal(SIGPIPE, SIG_IGN);
    RunOptions options = LaunchOptions().runOptions();
    options.progress = progressPrinter();
    serve::Server(options).serve(Descriptor(::dup(STDIN_FILENO)), Descriptor(::dup(STDOUT_FILENO)));
    return Ran;
}

int execute(const ReportCommand& command) { return printTrace(openTrace(command.trace), command.json); }

int execute(const OccupancyCommand& command) {
    LaunchSpec spec;
    spec.block = parseAxes(command.block);
    spec.shared = command.shared;
    const Shape shape = evaluate(spec).shape;
    checkShape(shape);
    Runner runner;
    explainDefaultDevice(runner, command.device);
    const DeviceInfo device = runner.device(command.device);
    const KernelResources kernel{.registers = command.registers, .barriers = command.barriers};
    return print(report::of(occupancyOf(device, kernel, shape), device, formatOf(command.json)));
}

} // namespace gg::cli
