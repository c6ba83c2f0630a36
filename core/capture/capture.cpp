#include "core/capture/capture.h"

#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/capture/build.h"
#include "core/capture/log_reader.h"
#include "core/capture/program_process.h"
#include "core/protocol/capture_log.h"
#include "core/source/source_text.h"
#include "core/toolkit/toolkit.h"

#include <fcntl.h>

namespace gg {
namespace {

/// Gives a launch what a second run of it found. Throws Refusal if only that run faulted.
void takeDetail(Launch& launch, const Launch& counted) {
    launch.header = counted.header;
    if (counted.fault() && !launch.fault())
        throw Refusal("There are no counts, because the launch cannot run apart from its program. That is so if it "
                      "uses memory from a kernel's malloc, or a function's address.");
    if (launch.blocks.empty()) return;
    launch.detail = counted.detail;
    launch.whyNoDetail = counted.whyNoDetail;
    launch.machineCode = counted.machineCode;
    launch.whyNoMachineCode = counted.whyNoMachineCode;
}

/// A launch that a program repeats on the same data is counted once, and keeps its memory once.
bool takeFromTwin(Launch& launch, std::span<const Launch* const> earlier) {
    const auto twin = std::ranges::find_if(earlier, [&](const Launch* other) {
        return other->detail && other->source == launch.source && other->signature == launch.signature &&
               other->shape == launch.shape && *other->snapshot == *launch.snapshot;
    });
    if (twin == earlier.end() || launch.fault()) return false;
    launch.snapshot = (*twin)->snapshot;
    takeDetail(launch, **twin);
    return true;
}

void addDetail(Trace& trace, Runner& runner, RunOptions options, const std::stop_token& stop) {
    options.record.checksHazards = false; // The program's own run has done that.
    options.record.sampleBlocks = 0;
    options.machineCode = MachineCodeUse::Kept;
    std::vector<const Launch*> counted;
    std::int64_t instructionsLeft = 400'000'000; // The simulator takes a few seconds for so many.
    const char* const stopped = translated("There are no counts, because the capture was stopped.");
    std::size_t index = 0;
    for (auto& operation : trace.operations) {
        auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch) continue;
        const std::size_t own = index++;
        if (launch->sampledBlocks > 0) {
            launch->whyNoDetail = translated("An estimate from a sample has no counts.");
        } else if (!launch->snapshot) {
            if (launch->whyNoDetail.empty()) launch->whyNoDetail = whyMemoryIsNotKept();
        } else if (takeFromTwin(*launch, counted)) {
            continue;
        } else if (stop.stop_requested()) {
            launch->whyNoDetail = stopped;
        } else if (launch->simulatedInstructions > instructionsLeft) {
            launch->whyNoDetail =
                translated("There are no counts, because simulating this launch again would take long. Pick it "
                           "in the window to get them.");
        } else {
            instructionsLeft -= launch->simulatedInstructions;
            try {
                takeDetail(*launch, runner.run(launchOf(trace, own).spec, options, stop).trace.launch());
                counted.push_back(launch);
            } catch (const Refusal& refusal) {
                launch->whyNoDetail = stop.stop_requested() ? stopped : refusal.what();
            }
        }
    }
}

std::vector<Source> filesOf(const ProgramRequest& request) {
    std::vector<Source> files = request.sources;
    for (const Source& source : request.sources)
        for (Source& header : headersOf(source, request.includes))
            if (std::ranges::count(files, header.name, &Source::name) == 0) files.push_back(std::move(header));
    return files;
}

bool usesManagedMemory(const std::string& program) {
    return std::ranges::any_of(std::array{"cudaMallocManaged", "cuMemAllocManaged", "__cudaRegisterManagedVar"},
                               [&](const char* call) { return program.find(call) != std::string::npos; });
}

void keepMarkedHeaders(Trace& trace, std::span<const Source> headers) {
    std::set<std::string> marked;
    const auto addAll = [&](const std::vector<Finding>& findings) {
        for (const Finding& finding : findings) {
            marked.insert(finding.file);
            for (const Mark& mark : finding.marks) marked.insert(mark.place.file);
        }
    };
    addAll(trace.program.value().findings);
    for (const Launch* launch : trace.all<Launch>()) addAll(launch->findings);
    for (const Operation& operation : trace.operations) marked.insert(operation.place.file);
    std::ranges::copy_if(headers, std::back_inserter(trace.program.value().headers),
                         [&](const Source& header) { return marked.contains(header.name); });
}

} // namespace

Trace captureProgram(Runner& runner, ProgramRequest request, const RunOptions& options, const std::stop_token& stop) {
    if (options.device.starts_with("ssh:"))
        throw Refusal("a whole program runs only on this computer; choose a local GPU or a simulated one");
    if (const Source& first = request.sources.at(0); isPython(first))
        throw Refusal("the window does not run Python; run the script again with `gridglass capture {}`", first.name);
    const DeviceInfo device = runner.device(options.device);
    if (options.record.sampleBlocks > 0 && !device.isPreset())
        throw Refusal("a GPU runs every block; only the simulator estimates from a sample");
    const TempFolder folder;
    // An earlier run has listed the modules that the program loaded itself.
    std::erase_if(request.sources,
                  [](const Source& source) { return source.folder.empty() && endingOf(source.name) == ".ptx"; });
    if (request.sources.empty()) throw Refusal("a whole program needs a source with its main()");
    buildProgram(request.sources, {device.compiledArchitecture(), request.includes, request.defines}, folder, stop);
    const capture::Setup setup{device,
                               runner.kernels.recorderFor(device),
                               options.record.timeoutSeconds,
                               options.record.detail.has_value(),
                               options.record.checksHazards,
                               request.checksEveryBlock,
                               filesOf(request),
                               static_cast<int>(request.sources.size()),
                               usesManagedMemory(readFile(programIn(folder))),
                               options.record.sampleBlocks};
    if (!protocol::send(openFile(folder / "setup", O_WRONLY | O_CREAT), setup))
        throw Refusal("cannot write to {}", (folder / "").string());

    Trace trace{device, device.isPreset() ? Origin::Simulated : Origin::Measured};
    trace.spec = {.source = request.sources.at(0), .includes = request.includes, .defines = request.defines};
    const std::vector<std::string> words{fmt::format("{}={}", capture::folderVariable, (folder / "").string()),
                                         fmt::format("{}={}", toolkitVariable, toolkitPath("").string()),
                                         programIn(folder)};
    trace.program = {request.sources, request.arguments,
                     runProgram(words, folder, request, options.progress, trace.output, stop)};
    readLog(openFile(folder / "log", O_RDONLY), trace, runner.kernels);
    keepMarkedHeaders(trace, std::span(setup.files).subspan(request.sources.size()));
    if (options.record.detail) addDetail(trace, runner, options, stop);
    if (stop.stop_requested() && !request.keepsStoppedRun) throw Refusal("the program was stopped");
    return trace;
}

Trace launchOf(const Trace& program, std::size_t index) {
    const Launch& launch = program.launch(index);
    if (!program.program) return program;
    const SourceLine& place = std::ranges::find(program.operations, &launch, [](const Operation& it) {
                                  return std::get_if<Launch>(&it.work);
                              })->place;
    Trace trace{program.device,      program.origin, program.spec, "", {{.work = launch, .place = place}},
                program.measurements};
    LaunchSpec& spec = trace.spec;
    spec.source = program.program->sources.at(launch.source);
    spec.kernel = launch.signature;
    spec.captured = launch.snapshot;
    takeShape(spec, launch.shape);
    return trace;
}

void takeShape(LaunchSpec& spec, const Shape& shape) {
    spec.shared = std::to_string(shape.sharedBytes);
    spec.cluster = shape.hasClusters() ? std::optional(parseAxes(sizeText(shape.cluster))) : std::nullopt;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t threads = shape.grid[axis] * shape.block[axis];
        spec.block[axis] = std::to_string(shape.block[axis]);
        spec.grid[axis] = threads == 1 ? "1" : fmt::format("ceil_div({}, block.{})", threads, axisNames[axis]);
        if (threads > 1 && shape.hasClusters())
            spec.grid[axis] =
                fmt::format("cluster.{1} * ceil_div({0}, cluster.{1} * block.{1})", threads, axisNames[axis]);
    }
}

const char* whyMemoryIsNotKept() {
    return translated("There are no counts, because this launch's memory was not kept. Gridglass keeps "
                      "that of each kernel's first launch, unless it is very large or in hundreds of allocations, or "
                      "the kernel loads its textures' handles from memory.");
}

} // namespace gg
