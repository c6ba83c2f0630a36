#include "core/capture/capture.h"

#include "core/base/text.h"
#include "core/capture/build.h"
#include "core/capture/log.h"
#include "core/compile/source_text.h"
#include "core/ptx/names.h"

#include "core/base/i18n.h"
#include "core/compile/toolkit.h"
#include <fcntl.h>
#include <unistd.h>

namespace gg {
namespace {

Descriptor openFile(const Path& path, int flags) { return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0600)); }

/// Returns the exit code.
int runProgram(const TempFolder& folder, const ProgramRequest& request, std::string& output,
               const std::stop_token& stop) {
    constexpr std::size_t mostOutput = 16 << 20;
    writeFile(folder / "input", request.input.value_or(""));
    const Descriptor input = request.input ? openFile(folder / "input", O_RDONLY) : Descriptor(::dup(STDIN_FILENO));
    std::vector<std::string> command{"env",
                                     "-C",
                                     request.workingFolder,
                                     fmt::format("{}={}", capture::folderVariable, (folder / "").string()),
                                     fmt::format("{}={}", toolkitVariable, toolkitPath("").string()),
                                     programIn(folder)};
    command.insert(command.end(), request.arguments.begin(), request.arguments.end());
    Process program(command, Process::Errors::InOutput, &input);
    for (std::array<char, 1 << 16> piece{}; !stop.stop_requested();) {
        if (!program.output().readableWithin(50)) continue;
        const auto size = TEMP_FAILURE_RETRY(::read(program.output().number(), piece.data(), piece.size()));
        if (size <= 0) return program.wait();
        if (request.onOutput) request.onOutput({piece.data(), static_cast<std::size_t>(size)});
        if (output.size() >= mostOutput) continue;
        output.append(piece.data(), size);
        if (output.size() >= mostOutput)
            output += i18n("\n[Output after the first {} is not kept.]\n", bytesText(mostOutput));
    }
    throw Refusal("the program was stopped");
}

/// Turns the entries of the runtime's log into the trace's operations.
class LogReader {
public:
    LogReader(Trace& trace, Runner& runner) : trace_(trace), runner_(runner) {}

    void operator()(capture::ModuleLoaded& module) const {
        LaunchSpec spec = trace_.spec;
        spec.source = trace_.program->sources.at(module.source);
        runner_.adopt(spec, trace_.device, std::move(module.ptx));
    }
    void operator()(HostCall& call) const { trace_.program->calls.push_back(std::move(call)); }
    void operator()(const protocol::Refused& refused) const { throw Refusal("{}", refused.message); }

    void operator()(const capture::Queued& queued) {
        Operation& operation =
            trace_.operations.emplace_back(Operation{.stream = queued.stream, .startNs = queued.atNs});
        if (queued.copy) {
            operation.work = *queued.copy;
            return;
        }
        auto [names, isNew] = names_.try_emplace(queued.entry);
        if (isNew) names->second = {shortName(queued.entry), fullName(queued.entry)};
        operation.work = Launch{.kernel = names->second.first,
                                .shape = queued.shape,
                                .resources = queued.resources,
                                .probes = {.timerStepNs = queued.timerStepNs},
                                .source = queued.source,
                                .signature = names->second.second};
    }

    void operator()(Timing& timing) {
        constexpr std::int64_t mostBlocks = 1 << 22;
        Operation& operation = trace_.operations.at(timing.number);
        operation.startNs = timing.startNs;
        operation.isTimed = true;
        if (auto* copy = std::get_if<Copy>(&operation.work)) {
            copy->durationNs = timing.durationNs;
            return;
        }
        auto& launch = std::get<Launch>(operation.work);
        launch.simulatedInstructions = timing.instructions;
        if (timing.fault) launch.findings = {*timing.fault};
        hasFault_ = hasFault_ || timing.fault;
        if (blocks_ < mostBlocks)
            launch.blocks = std::move(timing.blocks);
        else
            launch.spanNs = timing.durationNs;
        blocks_ += std::ssize(launch.blocks);
    }

    void operator()(capture::SnapshotTaken& taken) const {
        std::get<Launch>(trace_.operations.at(taken.number).work).snapshot =
            std::make_shared<const Snapshot>(std::move(taken.arguments));
    }

    /// A GPU does not say which launch it was.
    void operator()(Finding& fault) {
        if (std::exchange(hasFault_, true)) return;
        std::vector<Launch*> suspects;
        for (auto& operation : trace_.operations)
            if (auto* launch = std::get_if<Launch>(&operation.work); launch && !operation.isTimed)
                suspects.push_back(launch);
        if (suspects.size() > 1)
            fault.message += translated(" It may also have been an earlier launch; the simulator can tell.");
        if (!suspects.empty()) suspects.back()->findings = {fault};
    }

private:
    Trace& trace_;
    Runner& runner_;
    std::map<std::string, std::pair<std::string, std::string>> names_;
    std::int64_t blocks_ = 0;
    bool hasFault_ = false;
};

/// A copy's first event falls when its stream is ready, but the copy starts only once its engine is.
void queueOnEngines(std::vector<Operation>& operations) {
    for (const Direction direction : {Direction::HostToDevice, Direction::DeviceToHost}) {
        std::multimap<std::int64_t, Operation*> byEnd;
        for (auto& operation : operations)
            if (const auto* copy = std::get_if<Copy>(&operation.work);
                copy && copy->direction == direction && operation.isTimed)
                byEnd.emplace(operation.endNs(), &operation);
        for (std::int64_t free = 0; const auto& [end, operation] : byEnd) {
            operation->startNs = std::max(operation->startNs, free);
            std::get<Copy>(operation->work).durationNs = end - operation->startNs;
            free = end;
        }
    }
}

/// Gives a launch what a second run of it found. Throws Refusal if only that run faulted.
void takeDetail(Launch& launch, const Launch& counted) {
    launch.header = counted.header;
    if (counted.fault() && !launch.fault())
        throw Refusal("There are no counts, because the launch cannot run apart from its program. {}",
                      counted.fault()->message);
    if (counted.fault() || !launch.fault()) launch.findings = counted.findings; // A fault then names its parameter.
    if (launch.spanNs > 0) launch.findings.clear(); // With no blocks, a hazard would read as a fault.
    if (launch.blocks.empty()) return;
    launch.detail = counted.detail;
    launch.whyNoDetail = counted.whyNoDetail;
    launch.hazardsChecked = counted.hazardsChecked;
}

void addDetail(Trace& trace, Runner& runner, const RunOptions& options, const std::stop_token& stop) {
    std::int64_t instructionsLeft = 100'000'000; // Of the simulator, which takes a few seconds for them
    std::size_t index = 0;
    for (auto& operation : trace.operations) {
        auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch) continue;
        const std::size_t own = index++;
        if (!launch->snapshot) {
            launch->whyNoDetail =
                translated("There are no counts, because this launch's memory was not kept. That of each "
                           "kernel's first launch is, while there is room.");
        } else if (launch->simulatedInstructions > instructionsLeft) {
            launch->whyNoDetail =
                translated("There are no counts, because simulating this launch again would take long. Pick it "
                           "in the window to get them.");
        } else {
            instructionsLeft -= launch->simulatedInstructions;
            try {
                takeDetail(*launch, runner.run(launchOf(trace, own).spec, options, stop).trace.launch());
            } catch (const Refusal& refusal) {
                if (stop.stop_requested()) throw;
                launch->whyNoDetail = refusal.what();
            }
        }
    }
}

} // namespace

Trace captureProgram(Runner& runner, ProgramRequest request, const RunOptions& options, const std::stop_token& stop) {
    if (options.device.starts_with("ssh:"))
        throw Refusal("a whole program runs only on this computer; choose a local GPU or a simulated one");
    const DeviceInfo device = runner.device(options.device);
    const TempFolder folder;
    buildProgram(request.sources, {device.compiledArchitecture(), request.includes, request.defines}, folder);
    const capture::Setup setup{device, runner.recorderFor(device), options.record.timeoutSeconds,
                               options.record.detail.has_value()};
    writeFile(folder / "log", "");
    if (!protocol::send(openFile(folder / "setup", O_WRONLY | O_CREAT), setup))
        throw Refusal("cannot write to {}", (folder / "").string());

    Trace trace{device, device.isPreset() ? Origin::Simulated : Origin::Measured};
    trace.spec = {.source = request.sources.at(0), .includes = request.includes, .defines = request.defines};
    trace.program = {request.sources, request.arguments, runProgram(folder, request, trace.output, stop)};
    const Descriptor log = openFile(folder / "log", O_RDONLY);
    LogReader reader(trace, runner);
    for (capture::Entry entry; protocol::receive(log, entry);) std::visit(reader, entry);
    if (!device.isPreset()) queueOnEngines(trace.operations);
    if (options.record.detail) addDetail(trace, runner, options, stop);
    return trace;
}

Trace launchOf(const Trace& program, std::size_t index) {
    const Launch& launch = program.launch(index);
    Trace trace{program.device, program.origin, program.spec, "", {{.work = launch}}, program.measurements};
    if (!program.program) return trace;
    LaunchSpec& spec = trace.spec;
    spec.source = program.program->sources.at(launch.source);
    spec.kernel = launch.signature;
    spec.captured = launch.snapshot;
    spec.shared = std::to_string(launch.shape.sharedBytes);
    // The grid keeps its number of threads as the block's size moves.
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t threads = launch.shape.grid[axis] * launch.shape.block[axis];
        spec.block[axis] = std::to_string(launch.shape.block[axis]);
        spec.grid[axis] = threads == 1 ? "1" : fmt::format("ceil_div({}, block.{})", threads, axisNames[axis]);
    }
    return trace;
}

} // namespace gg
