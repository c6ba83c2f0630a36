#include "app/cli/commands.h"

#include "core/analysis/narration.h"
#include "core/base/text.h"
#include "core/device/limits.h"
#include "core/device/presets.h"
#include "core/launch/launch_file.h"
#include "core/launch/npy.h"
#include "core/report/report.h"
#include "core/trace/trace_file.h"

#include <cstdio>

namespace gg::cli {
namespace {

report::Format formatOf(bool json) { return json ? report::Format::Json : report::Format::Text; }

int print(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Refusal("cannot write to standard output");
    return Ran;
}

int printTrace(const Trace& trace, bool json) {
    print(report::of(trace, formatOf(json)));
    for (const auto* launch : trace.all<Launch>()) {
        if (!launch->fault()) continue;
        fmt::print(stderr, "gridglass: {}\n", launch->fault()->message);
        return Faulted;
    }
    return Ran;
}

} // namespace

void checkBlockIndex(std::int64_t block, const Dim3& grid) {
    if (block < 0 || block >= grid.volume())
        throw Refusal("there is no block {}: the grid has {}, counted from 0", block, grouped(grid.volume()));
}

int execute(const RunCommand& command) {
    if (!command.output.empty() && !isTracePath(command.output))
        throw Refusal("a trace's name ends in .ggtrace, and {} does not", command.output);
    RunOptions options = command.launch.runOptions();
    std::vector<Path> dumpFiles;
    for (const auto& dump : command.dumps) {
        const auto equals = dump.find('=');
        if (equals == std::string::npos || equals + 1 == dump.size())
            throw Refusal("--dump takes ARG=FILE, not '{}'", dump);
        options.dumps.push_back(dump.substr(0, equals));
        dumpFiles.emplace_back(dump.substr(equals + 1));
    }
    double reportedAt = 0;
    options.progress = [&](const Progress& progress) {
        if (progress.seconds < 2 * reportedAt + 2) return;
        reportedAt = progress.seconds;
        fmt::print(stderr, "Simulating: {}\n", progressText(progress));
    };
    const LaunchSpec spec = command.launch.spec();
    if (const auto block = command.lanesOf) {
        if (!options.record.detail) throw Refusal("--lanes needs --detail full");
        checkBlockIndex(*block, evaluate(spec).shape.grid);
        options.record.detail->blocks = {*block};
    }
    Runner runner;
    if (command.measures) runner.measure(options.device);
    const auto [trace, dumps] = runner.run(spec, options);
    // The report goes first, so that a file that cannot be written does not lose it.
    const int exitCode = printTrace(trace, command.json);
    if (!command.output.empty()) saveTrace(trace, command.output);
    for (std::size_t k = 0; k < dumps.size(); ++k)
        writeFile(dumpFiles[k],
                  endingOf(dumpFiles[k]) == ".npy" ? npyBytes(dumps[k].element, dumps[k].bytes) : dumps[k].bytes);
    return exitCode;
}

int execute(const ReportCommand& command) { return printTrace(openTrace(command.trace), command.json); }

int execute(const OccupancyCommand& command) {
    LaunchSpec spec;
    spec.block = parseAxes(command.block);
    spec.shared = command.shared;
    const Shape shape = evaluate(spec).shape;
    checkShape(shape);
    const DeviceInfo device = Runner().device(command.device);
    const KernelResources kernel{.registers = command.registers, .barriers = command.barriers};
    return print(report::of(occupancyOf(device, kernel, shape), device, formatOf(command.json)));
}

int execute(const DevicesCommand& command) {
    auto [devices, whyNone] = Runner::Gpus(Runner().gpus());
    if (devices.empty()) fmt::print(stderr, "No GPU: {}.\n", whyNone);
    devices.insert(devices.end(), presets().begin(), presets().end());
    return print(report::of(devices, formatOf(command.json)));
}

int execute(const LessonsCommand& command) { return print(report::of(lessons(), formatOf(command.json))); }

} // namespace gg::cli
