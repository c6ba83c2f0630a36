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
    const bool isSampled = options.sampleBlocks > 0 && options.sampleBlocks < call.shape.grid.volume();
    if (call.isCooperative) checkCooperative(call.shape, occupancy, isSampled);

    Program program = decode(module.ptx, call.entry, call.shape, info, call.arguments, memory, module.variables);
    program.stackBytes = stackBytes;
    std::optional<DeviceRuntime> runtime;
    if (call.answers) program.deviceRuntime = &runtime.emplace(DeviceRuntime{module.ptx, *call.answers});
    program.allocatedSharedBytes = occupancy.sharedPerBlock - info.sharedReservedPerBlock;
    prepareMemory(module.variables, hooks);
    prepareUndo(program, module.variables, options, hooks);
    std::optional<UnsetBuffers> unset;
    if (options.checksHazards && !isSampled && std::ranges::any_of(hooks.buffers, &TracedBuffer::isUnset))
        unset.emplace(memory, hooks.buffers);
    const LaunchChecks* checks = unset ? &unset->checks : call.checks;
    memory.check(checks, std::ranges::any_of(program.effects, [](const Effect& effect) {
                     return effect.address.bytes > 0 && effect.address.bytes < 4 &&
                            effect.address.space <= Space::Global;
                 }));
    Execution execution = execute(program, memory, occupancy.blocksPerGpu, options, hooks, checks, printed_);
    if (unset) unset->addFindings(execution.checked, call.shape);

    Launched launched = place(occupancy, execution, turn);
    if (turn.awaitPages)
        stretch(launched.recording.blocks,
                turn.awaitPages(execution.footprint.pages, launched.startNs) - launched.startNs);
    if (runtime) launched.children = std::move(runtime->queued);
    if (turn.mayOverlap) remember(launched, occupancy);
    launched.recording.sampledBlocks = isSampled ? roundUp(options.sampleBlocks, call.shape.cluster.volume()) : 0;
    launched.recording.simulatedInstructions = execution.instructions;
    launched.recording.detail = std::move(execution.detail);
    launched.recording.hazards = execution.checked.hazards;
    launched.checked = std::move(execution.checked);
    return launched;
}

steps::Answer Simulator::step(LoadedModule& module, const KernelCall& call, const steps::Request& request,
                              RecordOptions options, RecordHooks hooks) {
    const DefaultArithmetic arithmetic;
    FlowTable flows(module.ptx, request.code);
    Program program = decode(module.ptx, call.entry, call.shape, info, call.arguments, memory, module.variables,
                             [&](Form& form) { flows.add(form); });
    const Occupancy occupancy = occupancyOf(info, call.resources, call.shape);
    program.allocatedSharedBytes = occupancy.sharedPerBlock - info.sharedReservedPerBlock;
    prepareMemory(module.variables, hooks);
    prepareUndo(program, module.variables, options, hooks);
    return recordSteps(
        request, program, flows, ArrayMap(program, memory, module, hooks.buffers),
        [&](LaunchTracer& tracer) { executeTraced(program, memory, occupancy.blocksPerGpu, options, hooks, tracer); },
        [&] {
            hooks.restore();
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

/// Blocks may run on all cores only if the launch can be undone, in case they turn out to share data.
void Simulator::prepareUndo(const Program& program, const Variables& variables, RecordOptions& options,
                            RecordHooks& hooks) const {
    if (hooks.restore) {
        std::vector<const Region*> regions;
        for (const auto& [name, region] : variables) regions.push_back(region.get());
        hooks.restore = [restoreBuffers = hooks.restore, restoreVariables = backUp(regions)] {
            restoreBuffers();
            restoreVariables();
        };
        return;
    }
    // A copy of all memory pays only for a launch that is large beside it.
    const std::int64_t threads = program.shape.grid.volume() * program.shape.block.volume();
    if (!program.blocksInteract && threads >= 8192 && memory.bytes() <= std::min<std::int64_t>(512 * threads, 1 << 30))
        hooks.restore = backUp(memory.regions());
    else
        options.threads = 1;
}

/// A kernel places blocks only once those before it have placed all of theirs, in the room that they leave.
Launched Simulator::place(const Occupancy& occupancy, const Execution& execution, const Turn& turn) {
    std::int64_t startNs = turn.readyNs;
    auto blocks = schedule(info, occupancy, execution);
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
    if (!held.empty()) blocks = schedule(info, occupancy, execution, held);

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
