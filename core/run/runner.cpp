#include "core/run/runner.h"

#include "core/analysis/python_findings.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/binding/data_file.h"
#include "core/compile/nvrtc_library.h"
#include "core/device/limits.h"
#include "core/device/presets.h"
#include "core/probes/stamps.h"
#include "core/run/microbenchmarks.h"
#include "core/trace/checks.h"

namespace gg {
namespace {

std::vector<Operation> operationsOf(const std::vector<Copy>& copies, Launch launch) {
    std::vector<Operation> operations;
    const auto addCopies = [&](Direction direction) {
        for (const auto& copy : copies)
            if (copy.direction == direction) operations.emplace_back().work = copy;
    };
    addCopies(Direction::HostToDevice);
    operations.emplace_back().work = std::move(launch);
    addCopies(Direction::DeviceToHost);
    return operations;
}

/// Drops what the launch does not have, and adds the blocks that every trace shows.
void complete(DetailOptions& options, const Dim3& grid, const std::vector<BoundArgument>& arguments) {
    std::vector<std::int64_t> blocks;
    options.blocks.resize(std::min<std::size_t>(options.blocks.size(), 1));
    options.blocks.insert(options.blocks.end(), {firstShownBlock(grid), 0, grid.volume() - 1});
    for (const auto block : options.blocks)
        if (block >= 0 && block < grid.volume() && std::ranges::count(blocks, block) == 0) blocks.push_back(block);
    options.blocks = std::move(blocks);

    bool isThere = false;
    for (int number = 0; const auto& argument : arguments)
        if (argument.buffer && options.watched && number++ == options.watched->buffer)
            isThere = options.watched->index >= 0 && options.watched->index < argument.buffer->count;
    if (!isThere) options.watched.reset();
}

void checkAnswer(const Recording& recording, const Shape& shape, bool hasRecords) {
    try {
        if (hasRecords) checkRecords(recording.blocks, shape);
        if (recording.detail) checkDetail(*recording.detail, shape);
    } catch (const Refusal& refusal) {
        throw WorkerLost("the run's record cannot be used, since {}", refusal.what());
    }
}

/// Why the toolkit cannot compile for a GPU. Empty if it can.
std::string whyUnsupported(const DeviceInfo& gpu) {
    int count = 0;
    nvrtc().nvrtcGetNumSupportedArchs(&count);
    std::vector<int> supported(count);
    nvrtc().nvrtcGetSupportedArchs(supported.data());
    if (std::ranges::count(supported, gpu.architecture()) > 0) return "";
    int major = 0;
    int minor = 0;
    nvrtc().nvrtcVersion(&major, &minor);
    const int oldest = std::ranges::min(supported);
    if (gpu.architecture() < oldest)
        return i18n("the {} has compute capability {}, and CUDA {} compiles only for {}.{} and newer", gpu.name,
                    gpu.computeCapability(), major, oldest / 10, oldest % 10);
    return i18n(
        "the {} has compute capability {}, which CUDA {}.{} does not know; Gridglass needs a newer toolkit for it",
        gpu.name, gpu.computeCapability(), major, minor);
}

void refuseIfUnusable(const Runner::Gpus& gpus, const std::string& id) {
    for (const auto& gpu : gpus.unusable)
        if (gpu.id == withoutHost(id)) throw Refusal("{} cannot be used: {}", id, gpu.why);
}

std::string devicesText(const Runner::Gpus& gpus) {
    return counted(std::ssize(gpus.list) + std::ssize(gpus.unusable), "device");
}

} // namespace

void Dump::save(const Path& path) const {
    const bool isPicture = isPicturePath(path);
    if (isPicture && element != Element::U8)
        throw Refusal("cannot write {}: a picture is made of u8, and the buffer holds {}", path.string(),
                      nameOf(element));
    if (isPicture && pictureShape.empty())
        throw Refusal("cannot write {}: the picture's size is not known; give the buffer a shape, as in "
                      "u8[HEIGHT][WIDTH][3]",
                      path.string());
    writeDataFile(path, {.element = element, .data = bytes, .shape = isPicture ? pictureShape : shape});
}

Runner::Gpus Runner::listGpus(const std::string& host, const std::stop_token& stop) {
    auto answer = worker(host, stop).ask<protocol::GpuList>(protocol::ListGpus{}, stop);
    Gpus found{.whyNone = answer.whyEmpty, .unusable = answer.unusable, .isAbsent = !answer.whyEmpty.empty()};
    for (DeviceInfo& gpu : answer.gpus) {
        if (const std::string why = whyUnsupported(gpu); !why.empty()) {
            found.unusable.push_back({gpu.id, why});
            continue;
        }
        if (!host.empty()) gpu.id = fmt::format("ssh:{}/{}", host, gpu.id);
        gpu.l1Bytes = l1BytesOf(gpu.architecture());
        found.list.push_back(gpu);
    }
    if (found.list.empty())
        for (const auto& gpu : found.unusable) found.whyNone += (found.whyNone.empty() ? "" : "; ") + gpu.why;
    return found;
}

const Runner::Gpus& Runner::gpus() {
    if (gpus_) return *gpus_;
    try {
        return gpus_.emplace(listGpus("", {}));
    } catch (const Refusal& refusal) {
        worker_.reset();
        return gpus_.emplace(Gpus{{}, refusal.what()});
    }
}

const std::vector<DeviceInfo>& Runner::gpusOn(const std::string& host, const std::stop_token& stop) {
    if (remoteGpus_.contains(host)) return remoteGpus_[host].list;
    worker(host, stop); // A failure to connect speaks for itself.
    try {
        const Gpus found = listGpus(host, stop);
        if (found.list.empty()) throw Refusal("{}", found.whyNone);
        return remoteGpus_.emplace(host, found).first->second.list;
    } catch (const Refusal& refusal) {
        worker_.reset();
        throw Refusal("there is no GPU to run on at {}: {}", host, refusal.what());
    }
}

DeviceInfo Runner::device(const std::string& id, const std::stop_token& stop) {
    if (const std::string host = hostOf(id); !host.empty()) {
        if (isPresetId(id)) {
            DeviceInfo simulated = preset(withoutHost(id));
            simulated.id = id;
            return simulated;
        }
        for (const auto& gpu : gpusOn(host, stop))
            if (gpu.id == id || id == "ssh:" + host) return gpu;
        refuseIfUnusable(remoteGpus_[host], id);
        throw Refusal("there is no {}: {} has {}, from ssh:{}/gpu:0 on", id, host, devicesText(remoteGpus_[host]),
                      host);
    }
    if (!id.empty() && id != "gpu" && !id.starts_with("gpu:")) return preset(id);
    const Gpus& local = gpus();
    if (local.list.empty() && id.empty()) return preset(defaultPreset);
    if (local.list.empty())
        throw Refusal("there is no GPU to run on: {}. To use the GPU of another computer, give --device ssh:HOST",
                      local.whyNone);
    for (const auto& gpu : local.list)
        if (gpu.id == id || !id.starts_with("gpu:")) return gpu;
    refuseIfUnusable(local, id);
    throw Refusal("there is no {}: this computer has {}, counted from 0", id, devicesText(local));
}

Runner::Prepared Runner::prepareRun(const LaunchSpec& spec, const RunOptions& options, const std::stop_token& stop) {
    checkShape(evaluate(spec).shape); // This needs no device, so it is answered first.
    const DeviceInfo target = device(options.device, stop);
    if (options.record.sampleBlocks > 0 && !target.isPreset())
        throw Refusal("a GPU runs every block; only the simulator estimates from a sample");
    if (options.record.sampleBlocks > 0 && !options.dumps.empty())
        throw Refusal("a sample of blocks leaves no result to dump");
    BoundLaunch launch(kernels, spec, target);
    const Shape& shape = launch.values.shape;
    for (const auto& name : options.dumps) findBuffer(launch.arguments, name).dump = true;

    RecordOptions record = options.record;
    if (record.sampleBlocks > 0 && record.sampleBlocks < shape.grid.volume()) {
        record.detail.reset();
        record.checksHazards = false;
    } else {
        runReferences(launch, options, stop);
    }
    if (record.detail) complete(*record.detail, shape.grid, launch.arguments);
    record.checksHazards = record.checksHazards && target.isPreset();
    return {
        target, launch.kernel, {{}, shape, std::move(launch.arguments), std::move(record)}, std::move(launch.notes)};
}

/// What a reference kernel leaves in a buffer is what the launch should leave there.
void Runner::runReferences(BoundLaunch& launch, const RunOptions& options, const std::stop_token& stop) {
    for (const Expectation& expectation : launch.spec.expected) {
        auto reference = launch.reference(kernels, expectation);
        if (!reference) continue;
        BoundArgument& argument = findBuffer(launch.arguments, expectation.buffer);
        const auto position = &argument - launch.arguments.data();
        reference->arguments[position].dump = true;
        const protocol::Run request{{},
                                    reference->values.shape,
                                    std::move(reference->arguments),
                                    {.timeoutSeconds = options.record.timeoutSeconds}};
        auto result = runInWorker(launch.device, *reference->kernel, request, options.progress, stop);
        if (result.fault) throw Refusal("the reference for {} faults. {}", expectation.buffer, result.fault->message);
        argument.expected = {.element = argument.buffer.value().element,
                             .count = argument.buffer.value().count,
                             .data = std::move(result.dumps.at(position))};
    }
}

RunOutcome Runner::run(const LaunchSpec& spec, const RunOptions& options, const std::stop_token& stop) {
    Prepared prepared = prepareRun(spec, options, stop);
    auto& [target, compiled, request, notes] = prepared;
    // A program's launch may bring hundreds of megabytes, so they are copied only if they are needed again.
    const bool isNeededAgain = !target.isPreset() || !options.dumps.empty();
    protocol::Run timed{
        {}, request.shape, isNeededAgain ? request.arguments : std::move(request.arguments), request.options};
    if (!target.isPreset()) timed.options.detail.reset(); // A GPU's detail probes would spoil its times.
    // The detail probes are assembled during the timed run. If that fails, their own run reports it.
    [[maybe_unused]] const auto assembling =
        std::async(request.options.detail && !target.isPreset() ? std::launch::async : std::launch::deferred,
                   &Kernel::detailed, compiled);
    const bool waitsToKeep = options.machineCode == MachineCodeUse::Kept && request.options.detail;
    [[maybe_unused]] const auto reading = std::async(waitsToKeep ? std::launch::async : std::launch::deferred,
                                                     [kernel = compiled] { kernel->disassembly(); });
    const bool hasHints =
        compiled->needsHints() && (options.machineCode != MachineCodeUse::KeptIfRead || compiled->isDisassembled());
    if (hasHints) timed.kernel.hints = compiled->disassembly().hints;
    auto result = runInWorker(target, *compiled, std::move(timed), options.progress, stop);

    Recording& recording = result.recording;
    Launch launch{.kernel = compiled->name(),
                  .shape = request.shape,
                  .resources = compiled->resources(),
                  .blocks = std::move(recording.blocks),
                  .probes = recording.probes,
                  .verdicts = std::move(result.verdicts),
                  .findings = std::move(recording.hazards),
                  .sampledBlocks = recording.sampledBlocks,
                  .simulatedInstructions = recording.simulatedInstructions,
                  .detail = std::move(recording.detail),
                  .hazardsChecked = request.options.checksHazards && !result.fault,
                  .sourceNote = join(notes, "\n"),
                  .header = compiled->header(),
                  .snapshot = spec.captured};
    launch.awaitsHints = compiled->needsHints() && !hasHints;
    if (options.machineCode != MachineCodeUse::ForTimes && !launch.awaitsHints &&
        (waitsToKeep || compiled->isDisassembled()))
        compiled->giveMachineCodeTo(launch);
    if (spec.source.prebuilt) weighHazards(*spec.source.prebuilt, launch.findings);
    if (result.fault) launch.findings.insert(launch.findings.begin(), *result.fault);
    if (options.record.detail && launch.sampledBlocks > 0)
        launch.whyNoDetail = translated("An estimate from a sample has no counts.");
    if (request.options.detail && !target.isPreset() && !result.fault) {
        try {
            auto second = recordDetail(prepared, options.progress, stop);
            launch.detail = std::move(second.recording.detail);
            // The probes can hide a race, so a wrong result of the first run is kept if the second run is right.
            if (std::ranges::none_of(launch.verdicts, &Verdict::wrong) ||
                std::ranges::any_of(second.verdicts, &Verdict::wrong)) {
                launch.verdicts = std::move(second.verdicts);
                result.dumps = std::move(second.dumps);
            }
        } catch (const Refusal& refusal) {
            launch.whyNoDetail = refusal.what();
        }
    }

    RunOutcome outcome;
    for (const auto& name : result.fault ? std::vector<std::string>() : options.dumps) {
        const BoundArgument& argument = findBuffer(request.arguments, name);
        outcome.dumps.push_back({argument.buffer.value().element, result.dumps.at(&argument - request.arguments.data()),
                                 argument.buffer.value().shape,
                                 pictureShapeOf(argument.buffer.value(), request.arguments)});
    }
    outcome.trace = {target, target.isPreset() ? Origin::Simulated : Origin::Measured, spec, std::move(result.output),
                     operationsOf(result.copies, std::move(launch))};
    if (measurements_.contains(target.id)) outcome.trace.measurements = measurements_[target.id];
    return outcome;
}

Detail Runner::inspect(const LaunchSpec& spec, RunOptions options, const std::stop_token& stop) {
    options.record.detail = options.record.detail.value_or(DetailOptions());
    options.record.sampleBlocks = 0;
    return recordDetail(prepareRun(spec, options, stop), options.progress, stop).recording.detail.value();
}

protocol::RunResult Runner::recordDetail(const Prepared& run, const ProgressListener& progress,
                                         const std::stop_token& stop) {
    auto result = runInWorker(run.device, *run.kernel, run.request, progress, stop);
    if (result.fault && result.fault->kind == FindingKind::Timeout)
        throw Refusal("There are no counts: the probes for them slow this launch so much that its time ran out. Allow "
                      "more with --timeout.");
    if (result.fault) throw Refusal("There are no counts, because the run for them failed. {}", result.fault->message);
    return result;
}

Measurements Runner::measure(const std::string& id, const std::stop_token& stop) {
    const DeviceInfo gpu = device(id, stop);
    return measurements_[gpu.id] = runMicrobenchmarks(*this, gpu, stop);
}

Worker& Runner::worker(const std::string& host, const std::stop_token& stop) {
    if (!worker_ || worker_->host() != host || worker_->hasEnded()) {
        openDevice_.reset();
        worker_.reset();
        worker_ = std::make_unique<Worker>(host, stop);
    }
    return *worker_;
}

std::int64_t Runner::open(const DeviceInfo& device, const std::stop_token& stop) {
    Worker& living = worker(hostOf(device.id), stop);
    if (openDevice_ == device) return timerStepNs_;
    openDevice_.reset();
    try {
        const protocol::OpenDevice request{device, kernels.recorderFor(device)};
        timerStepNs_ = living.ask<protocol::DeviceOpened>(request, stop).timerStepNs;
    } catch (const WorkerLost&) {
        worker_.reset();
        throw;
    }
    openDevice_ = device;
    return timerStepNs_;
}

protocol::RunResult Runner::runInWorker(const DeviceInfo& device, const Kernel& kernel, protocol::Run request,
                                        const ProgressListener& progress, const std::stop_token& stop) {
    try {
        const bool countsCycles = std::max(open(device, stop), request.options.timerRoundingNs) > coarseTimerNs;
        auto probed = [&]() -> Kernel::Probed {
            if (device.isPreset()) return {kernel.image()};
            if (request.options.detail) return {kernel.detailed()};
            return kernel.probed(request.shape.dimensions(), countsCycles);
        }();
        probed.image.hints = std::move(request.kernel.hints);
        request.kernel = std::move(probed.image);
        const Shape shape = request.shape;
        const bool hasRecords = device.isPreset() || !request.options.detail;
        auto result = worker_->ask<protocol::RunResult>(std::move(request), stop, progress);
        result.recording.probes.addedSpillBytes =
            std::max<std::int64_t>(0, probed.resources.spillBytes - kernel.resources().spillBytes);
        if (result.recording.detail) result.recording.detail->listing = kernel.listing();
        if (result.fault && !device.isPreset()) worker_.reset();
        if (!result.fault) checkAnswer(result.recording, shape, hasRecords);
        return result;
    } catch (const WorkerLost&) {
        worker_.reset();
        throw;
    }
}

} // namespace gg
