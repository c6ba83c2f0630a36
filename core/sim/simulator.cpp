#include "core/sim/simulator.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/device/limits.h"
#include "core/sim/checks/unset_buffers.h"
#include "core/sim/device_runtime.h"
#include "core/sim/tracing/launch_tracer.h"

#include <cfenv>
#include <cstdio>

namespace gg::sim {
namespace {

/// A captured program may round another way, flush subnormals or trap on overflow. None of that may reach its kernels,
/// nor may their arithmetic raise its flags. New threads inherit these settings.
class DefaultArithmetic {
public:
    DefaultArithmetic() {
        std::fegetenv(&hosts_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultArithmetic() { std::fesetenv(&hosts_); }
    DefaultArithmetic(const DefaultArithmetic&) = delete;
    DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

private:
    std::fenv_t hosts_{};
};

void checkCooperative(const Shape& shape, const Occupancy& occupancy, bool isSampled) {
    if (shape.grid.volume() > occupancy.blocksPerGpu)
        throw Refusal(
            "the kernel synchronizes its whole grid, so all its blocks must fit on the GPU at once, and {} do",
            grouped(occupancy.blocksPerGpu));
    if (isSampled) throw Refusal("the kernel synchronizes its whole grid, so a sample of its blocks cannot run");
}

/// Spreads a wait over a whole launch.
void stretch(std::vector<BlockRecord>& blocks, std::int64_t waitNs) {
    if (waitNs == 0) return;
    const double factor =
        1 + static_cast<double>(waitNs) / static_cast<double>(std::max<std::int64_t>(1, lastEndNs(blocks)));
    for (BlockRecord& block : blocks)
        for (std::int64_t* time : {&block.startNs, &block.endNs})
            *time = std::llround(static_cast<double>(*time) * factor);
}

} // namespace

Launched Simulator::launch(LoadedModule& module, const KernelCall& call, RecordOptions options, RecordHooks hooks,
                           const Turn& turn) {
    const DefaultArithmetic arithmetic;
    checkFit(info, call.resources, call.shape);
    const Occupancy occupancy = occupancyOf(info, call.resources, call.shape);
    const Residence residence{occupancy, call.resources};
    if (options.sampleBlocks >= call.shape.grid.volume() || (turn.isOfProgram && call.isCooperative))
        options.sampleBlocks = 0;
    if (call.isCooperative) checkCooperative(call.shape, occupancy, options.sampleBlocks > 0);

    Decoded& kernel = module.prepare(call, info, memory);
    Program& program = kernel.program;
    program.stackBytes = stackBytes;
    std::optional<DeviceRuntime> runtime;
    program.deviceRuntime = call.answers ? &runtime.emplace(DeviceRuntime{module.ptx, *call.answers}) : nullptr;
    program.allocatedSharedBytes = occupancy.sharedPerBlock - info.sharedReservedPerBlock;
    prepareMemory(module.variables, hooks);

    Conditions conditions{occupancy.blocksPerGpu, std::move(options), std::move(hooks)};
    std::optional<UnsetBuffers> unset;
    RaceHistory noHistory;
    LaunchChecks ownChecks;
    if (conditions.options.checksHazards && conditions.options.sampleBlocks == 0 &&
        std::ranges::any_of(conditions.hooks.buffers, &TracedBuffer::isUnset))
        ownChecks = unset.emplace(memory, conditions.hooks.buffers).checks;
    ownChecks.history = &noHistory;
    conditions.checks = call.checks ? call.checks : &ownChecks;
    memory.check(conditions.checks);

    std::optional<Detail> detail;
    std::shared_ptr<const Outcome> outcome;
    if (turn.isOfProgram) {
        if (conditions.options.sampleBlocks > 0) outcome = estimate(kernel, conditions, residence);
        if (!outcome) conditions.options.sampleBlocks = 0;
        if (!outcome) outcome = runOrRepeat(kernel, call, conditions, residence);
    } else {
        const auto own = run(kernel, conditions, residence);
        detail = std::move(own->execution.detail);
        outcome = own;
    }
    const Execution& execution = outcome->execution;

    Launched launched = place(residence, *outcome, turn);
    if (turn.awaitPages)
        stretch(launched.recording.blocks, turn.awaitPages(execution.mappedPages, launched.startNs) - launched.startNs);
    if (runtime) launched.children = std::move(runtime->queued);
    if (turn.mayOverlap) remember(launched, occupancy);
    launched.checked = execution.checked;
    if (unset) unset->addFindings(launched.checked, call.shape);
    launched.recording.sampledBlocks = roundUp(conditions.options.sampleBlocks, call.shape.cluster.volume());
    launched.recording.simulatedInstructions = execution.instructions;
    launched.recording.detail = std::move(detail);
    launched.recording.hazards = launched.checked.hazards;
    return launched;
}

std::shared_ptr<Outcome> Simulator::run(const Decoded& kernel, const Conditions& conditions,
                                        const Residence& residence) {
    const auto outcome = std::make_shared<Outcome>(Outcome{execute(kernel.program, memory, conditions, printed_)});
    const Execution& own = outcome->execution;
    const Execution* earlier = kernel.latest ? &kernel.latest->execution : nullptr;
    outcome->blocks = earlier && earlier->footprint == own.footprint && earlier->costs == own.costs
                          ? kernel.latest->blocks
                          : schedule(info, residence, own);
    return outcome;
}

std::shared_ptr<const Outcome> Simulator::runOrRepeat(Decoded& kernel, const KernelCall& call, Conditions& conditions,
                                                      const Residence& residence) {
    constexpr std::int64_t fewInstructions = 20'000; // Starting more threads would take as long.
    constexpr std::size_t mostKeptBlocks = 1 << 18;
    const Program& program = kernel.program;
    std::string key = fmt::format("{} {} {} {} ", call.module, kernel.name, stackBytes, memory.textureChanges);
    for (const std::string& bytes : call.arguments) key += bytes;
    if (auto repeated = repeats_.replay(key, memory)) return repeated;

    Undo undo;
    if (repeats_.triesToKeep(key) && !program.usesHeapOrRuntime && !program.readsForeignConstants)
        conditions.undo = &undo;
    if (kernel.latest && kernel.latest->execution.instructions < fewInstructions) conditions.options.threads = 1;
    const std::size_t printedBefore = printed_.size();
    const auto outcome = run(kernel, conditions, residence);
    if (std::exchange(conditions.undo, nullptr) && printed_.size() == printedBefore)
        repeats_.keep(key, outcome, program.constants, memory, undo);
    kernel.latest = outcome->blocks.size() <= mostKeptBlocks ? outcome : nullptr;
    return outcome;
}

std::shared_ptr<const Outcome> Simulator::estimate(const Decoded& kernel, Conditions conditions,
                                                   const Residence& residence) {
    constexpr std::int64_t bearableInstructions = 2'000'000'000;
    if (kernel.program.usesHeapOrRuntime) return nullptr;
    Undo undo;
    conditions.undo = &undo;
    conditions.options.checksHazards = false;
    std::string unshown;
    Execution execution = execute(kernel.program, memory, conditions, unshown);
    undo.restore();
    if (execution.instructions <
        bearableInstructions / ceilDiv(execution.shape.grid.volume(), conditions.options.sampleBlocks))
        return nullptr;
    auto blocks = schedule(info, residence, execution);
    return std::make_shared<Outcome>(Outcome{std::move(execution), std::move(blocks)});
}

steps::Answer Simulator::step(LoadedModule& module, const KernelCall& call, const steps::Request& request,
                              const RecordOptions& options, const RecordHooks& hooks) {
    const DefaultArithmetic arithmetic;
    FlowTable flows(module.ptx, request.code);
    Program program = decode(module.ptx, call.entry, call.shape, info, call.arguments, memory, module.variables, {},
                             [&](Form& form) { flows.add(form); });
    const Occupancy occupancy = occupancyOf(info, call.resources, call.shape);
    program.allocatedSharedBytes = occupancy.sharedPerBlock - info.sharedReservedPerBlock;
    prepareMemory(module.variables, hooks);
    std::vector<const Region*> variables;
    for (const auto& [name, region] : module.variables) variables.push_back(region.get());
    const Conditions conditions{occupancy.blocksPerGpu, options, hooks};
    return recordSteps(
        request, program, flows, ArrayMap(program, memory, module, hooks.buffers),
        [&](LaunchTracer& tracer) { executeTraced(program, memory, conditions, tracer); },
        [&, restoreVariables = backUp(variables)] {
            hooks.restore();
            restoreVariables();
            memory.clearHeap();
        });
}

void Simulator::prepareMemory(Variables& variables, const RecordHooks& hooks) const {
    for (const auto& [name, bytes] : hooks.variables)
        if (const auto found = variables.find(name); found != variables.end() && found->second->size == bytes.size())
            std::ranges::copy(bytes, found->second->bytes);
    for (int area = FirstBufferArea; const auto& buffer : hooks.buffers) {
        Region& region = *memory.regionAt(std::bit_cast<Bits>(buffer.address));
        region.area = area++;
        region.isReadOnly = !buffer.mayBeWritten;
    }
}

void Simulator::flushPrinted() {
    std::fwrite(printed_.data(), 1, printed_.size(), stdout);
    printed_.clear();
}

/// A kernel places blocks only once those before it have placed all of theirs, in the room that they leave.
Launched Simulator::place(const Residence& residence, const Outcome& outcome, const Turn& turn) {
    std::int64_t startNs = turn.readyNs;
    auto blocks = outcome.blocks;
    std::erase_if(placed_, [&](const Placed& kernel) { return kernel.endNs <= turn.hostNs; });
    if (placed_.empty()) return {startNs, {std::move(blocks)}};

    const std::int64_t aloneNs = lastEndNs(blocks);
    std::vector<HeldRoom> held;
    for (const Placed& kernel : placed_) {
        if (kernel.endNs <= startNs || kernel.startNs >= startNs + aloneNs) continue;
        startNs = std::max(startNs, kernel.lastStartNs);
        held.insert(held.end(), kernel.held.begin(), kernel.held.end());
    }
    for (auto& room : held) room.untilNs -= startNs;
    std::erase_if(held, [](const HeldRoom& room) { return room.untilNs <= 0; });
    if (!held.empty()) blocks = schedule(info, residence, outcome.execution, held);

    const std::int64_t waitedNs = blocks.front().startNs;
    for (auto& block : blocks) {
        block.startNs -= waitedNs;
        block.endNs -= waitedNs;
    }
    return {startNs + waitedNs, {std::move(blocks)}};
}

void Simulator::remember(const Launched& launched, const Occupancy& occupancy) {
    const auto& blocks = launched.recording.blocks;
    Placed kernel{launched.startNs, launched.startNs + blocks.back().startNs, launched.startNs + lastEndNs(blocks)};
    for (const auto& block : blocks)
        if (block.endNs > blocks.back().startNs)
            kernel.held.push_back({block.sm, launched.startNs + block.endNs, 1.0 / occupancy.blocksPerSm});
    placed_.insert(std::ranges::upper_bound(placed_, kernel.startNs, {}, &Placed::startNs), std::move(kernel));
}

} // namespace gg::sim
