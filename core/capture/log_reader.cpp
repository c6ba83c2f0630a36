#include "core/capture/log_reader.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/capture/capture.h"
#include "core/launch/snapshot.h"
#include "core/protocol/capture_log.h"
#include "core/ptx/names.h"

#include <set>

namespace gg {
namespace {

/// Turns the entries of the runtime's log into the trace's operations.
class LogReader {
public:
    LogReader(Trace& trace, KernelCache& kernels) : trace_(trace), kernels_(kernels) {}

    void operator()(capture::ModuleLoaded& module) const {
        auto& sources = trace_.program->sources;
        if (module.source == std::ssize(sources))
            sources.push_back({fmt::format("module-{}.ptx", module.source), module.ptx});
        LaunchSpec spec = trace_.spec;
        spec.source = sources.at(module.source);
        kernels_.adopt(spec, trace_.device, std::move(module.ptx));
    }
    void operator()(HostCall& call) const { trace_.program->calls.push_back(std::move(call)); }
    void operator()(NamedRange& range) const { trace_.program->ranges.push_back(std::move(range)); }
    void operator()(GraphRecord& graph) const { trace_.program->graphs.push_back(std::move(graph)); }
    void operator()(ManagedBuffer& buffer) const { trace_.program->managed.push_back(std::move(buffer)); }
    void operator()(const capture::ManagedFreed& freed) const {
        trace_.program->managed.at(freed.buffer).freedNs = freed.atNs;
    }
    void operator()(PageMove& move) const { trace_.program->pageMoves.push_back(std::move(move)); }
    void operator()(const protocol::Refused& refused) const { throw Refusal("{}", refused.message); }

    void operator()(const capture::Queued& queued) {
        Operation& operation = trace_.operations.emplace_back(Operation{.stream = queued.stream,
                                                                        .startNs = queued.atNs,
                                                                        .place = queued.place,
                                                                        .parent = queued.parent,
                                                                        .node = queued.node});
        std::visit([&](const auto& work) { operation.work = workOf(work); }, queued.work);
    }

    void operator()(Timing& timing) {
        Operation& operation = trace_.operations.at(timing.number);
        operation.startNs = timing.startNs;
        operation.isTimed = true;
        if (auto* copy = std::get_if<Copy>(&operation.work)) {
            copy->durationNs = timing.durationNs;
            return;
        }
        if (auto* call = std::get_if<LibraryCall>(&operation.work)) {
            call->durationNs = timing.durationNs;
            return;
        }
        auto& launch = std::get<Launch>(operation.work);
        launch.simulatedInstructions = timing.instructions;
        launch.sampledBlocks = timing.sampledBlocks;
        if (blocks_ < mostProgramBlocks)
            launch.blocks = std::move(timing.blocks);
        else
            launch.spanNs = timing.durationNs;
        blocks_ += std::ssize(launch.blocks);
    }

    void operator()(capture::KeptPiece& piece) { pieces_[piece.number].push_back(std::move(piece)); }

    void operator()(capture::SnapshotTaken& taken) {
        for (BoundArgument& argument : taken.arguments)
            if (argument.buffer && argument.buffer->data.empty())
                argument.buffer->data.resize(argument.buffer->bytes());
        for (const capture::KeptPiece& piece : std::exchange(pieces_[taken.number], {})) {
            std::string& data = taken.arguments.at(piece.argument).buffer.value().data;
            data.replace(piece.offset, piece.bytes.size(), piece.bytes);
        }
        dropUnreached(taken.arguments);
        std::get<Launch>(trace_.operations.at(taken.number).work).snapshot =
            std::make_shared<const Snapshot>(std::move(taken.arguments));
    }

    void operator()(capture::LaunchChecked& checked) const {
        auto& launch = std::get<Launch>(trace_.operations.at(checked.number).work);
        launch.findings = std::move(checked.findings);
        launch.hazardsChecked = checked.uncheckedBlocks == 0;
        launch.uncheckedBlocks = checked.uncheckedBlocks.value_or(0);
    }

    /// Unless its arguments point to a launch, the fault goes to the latest one that has no times.
    void operator()(capture::Faulted& faulted) {
        if (std::exchange(hasFault_, true)) return;
        std::vector<Launch*> suspects;
        for (std::int64_t number = 0; auto& operation : trace_.operations) {
            auto* launch = std::get_if<Launch>(&operation.work);
            if (faulted.suspect.value_or(number) == number && launch && !operation.isTimed) suspects.push_back(launch);
            ++number;
        }
        if (suspects.size() > 1)
            faulted.fault.message += translated(" It may also have been an earlier launch; the simulator can tell.");
        if (!suspects.empty()) suspects.back()->findings = {faulted.fault};
    }

    void operator()(Finding& finding) const {
        auto& all = trace_.program->findings;
        Finding* earlier = finding.twinAmong(all);
        (earlier ? *earlier : all.emplace_back()) = std::move(finding);
    }

private:
    template <class Work> static Work workOf(const Work& work) { return work; }
    Launch workOf(const capture::QueuedLaunch& queued) {
        auto [names, isNew] = names_.try_emplace(queued.entry);
        if (isNew) names->second = {shortName(queued.entry), fullName(queued.entry)};
        return {.kernel = names->second.first,
                .shape = queued.shape,
                .resources = queued.resources,
                .probes = {.timerStepNs = queued.timerStepNs, .clustersPerGpu = queued.clustersPerGpu},
                .whyNoDetail = queued.whyNoDetail,
                .source = queued.source,
                .signature = names->second.second};
    }

    Trace& trace_;
    KernelCache& kernels_;
    std::map<std::string, std::pair<std::string, std::string>> names_;
    std::map<std::int64_t, std::vector<capture::KeptPiece>> pieces_; ///< By launch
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

void notePaging(Trace& trace) {
    std::set<std::int64_t> arrivals;
    for (const PageMove& move : trace.program.value().pageMoves)
        if (move.reason == PageMove::Reason::Demand && move.direction == Direction::HostToDevice)
            arrivals.insert(move.endNs());
    for (Operation& operation : trace.operations) {
        auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch || arrivals.empty() || !operation.isTimed) continue;
        if (const auto later = arrivals.upper_bound(operation.endNs()); later != arrivals.begin())
            launch->pagingNs = std::max<std::int64_t>(0, *std::prev(later) - operation.startNs);
    }
}

} // namespace

void readLog(const Descriptor& log, Trace& trace, KernelCache& kernels) {
    LogReader reader(trace, kernels);
    for (capture::Entry entry; protocol::receive(log, entry);) std::visit(reader, entry);
    notePaging(trace);
    if (!trace.device.isPreset()) queueOnEngines(trace.operations);
}

} // namespace gg
