#include "core/runtime/graphs/replay.h"

#include "core/runtime/call.h"
#include "core/runtime/log.h"

namespace gg::runtime {
namespace {

class Replay {
public:
    Replay(Runtime& runtime, cudaStream_t handle) : it_(runtime), handle_(handle), stream_(runtime.streamOf(handle)) {}

    /// The graph may have been made long ago.
    void check(const Plan& plan, bool freesByItself) const {
        for (const Plan::Step& step : plan.steps) {
            for (const Plan& body : step.bodies) check(body, freesByItself);
            if (const auto* copy = step.node->as<CopyTask>(); copy && step.node->isEnabled)
                for (const Rows& end : {copy->transfer.from, copy->transfer.to}) checkEnd(end, *step.node);
            const auto* memory = step.node->as<Node::MemoryStep>();
            if (memory && memory->allocates && memory->memory->isInUse && !freesByItself)
                throw Failure{cudaErrorInvalidValue,
                              i18n("the graph allocates {}, which has not been freed since its last launch",
                                   quotedName(memory->memory->name)),
                              translated("Free it between the launches, or in the graph."),
                              {{step.node->place, translated("the graph allocates it")}}};
        }
    }

    void run(Plan& plan) {
        if (!plan.record) plan.record = it_.graphs.numberOf(plan.describe());
        const GraphPlace launch{*plan.record, it_.graphs.countLaunch(*plan.record)};
        for (const Graph* graph : plan.graphs)
            for (const auto& [address, atEachLaunch] : graph->switches)
                if (atEachLaunch)
                    it_.streams->transfer(stream_.number, unrecorded,
                                          {.to = {.first = address, .kind = MemoryKind::Device},
                                           .width = sizeof(unsigned),
                                           .value = *atEachLaunch,
                                           .valueBytes = sizeof(unsigned)});
        for (Plan::Part& part : plan.parts) {
            const bool isRepeat = std::exchange(part.isUnchanged, true);
            if (!part.onDevice.empty())
                it_.streams->launchGraph(stream_.number, part.built, isRepeat,
                                         [&] { queue(plan, part, launch, isRepeat); });
            for (const int number : part.onHost) runOnHost(plan.steps[number]);
        }
    }

private:
    void checkEnd(const Rows& end, const Node& node) const {
        if (end.kind == MemoryKind::Pageable || it_.allocations.find(end.first)) return;
        Failure failure{
            cudaErrorInvalidValue,
            translated("the graph copies or fills memory that has been freed"),
            translated("A graph keeps the addresses that it was given. Free them only after its last launch."),
            {{node.place, translated("the graph got the address here")}},
            Cause::FreedMemory};
        if (const Allocation* freed = it_.allocations.findFreed(end.first))
            std::ranges::copy(freeingMarks(*freed, it_.checker.sites), std::back_inserter(failure.marks));
        throw Failure(failure);
    }

    void queue(const Plan& plan, const Plan::Part& part, GraphPlace place, bool isRepeat) {
        const auto streamOf = [&](int branch) { return it_.graphs.branchStream(stream_.number, branch); };
        for (int branch = 1; branch < part.branches; ++branch)
            it_.waitFor(streamOf(branch), it_.pointOf(stream_.number));
        std::map<int, StreamPoint> ends;
        for (const int number : part.onDevice) {
            const Plan::Step& step = plan.steps[number];
            const int own = streamOf(step.branch);
            for (const int earlier : step.after)
                if (ends.contains(earlier) && plan.steps[earlier].branch != step.branch)
                    it_.waitFor(own, ends[earlier]);
            place.node = number;
            place.branch = step.branch;
            if (const auto* task = std::get_if<Task>(&step.node->action); task && step.node->isEnabled)
                it_.queue.add(*task, {stream_.number, stream_.name, step.node->place, place, own, isRepeat});
            if (const auto* memory = step.node->as<Node::MemoryStep>())
                it_.graphs.setInUse(*memory->memory, memory->allocates);
            if (step.isAwaited) ends[number] = it_.pointOf(own);
        }
        for (int branch = 1; branch < part.branches; ++branch)
            it_.waitFor(stream_.number, it_.pointOf(streamOf(branch)));
    }

    void runOnHost(Plan::Step& step) {
        if (const auto* event = step.node->as<Node::EventStep>())
            return event->records ? it_.record(event->event, handle_) : it_.waitFor(handle_, event->event);
        if (const auto* host = step.node->as<Node::HostStep>()) {
            it_.awaitStream(handle_);
            return runCallback([&] { host->function(host->data); });
        }
        const auto [address, type] = *step.node->as<Node::Choice>();
        unsigned value = read(address);
        if (type == cudaGraphCondTypeWhile) {
            for (; value != 0; value = read(address)) run(step.bodies[0]);
            return;
        }
        if (type == cudaGraphCondTypeIf) value = value != 0 ? 0 : 1;
        if (value < step.bodies.size()) run(step.bodies[value]);
    }

    /// The program cannot count on this wait, so the checks do not hear of it.
    unsigned read(char* address) const {
        unsigned value = 0;
        it_.streams->transfer(stream_.number, unrecorded,
                              {.to = {reinterpret_cast<char*>(&value)},
                               .from = {.first = address, .kind = MemoryKind::Device},
                               .width = sizeof value,
                               .direction = Direction::DeviceToHost});
        it_.streams->await(it_.streams->mark(stream_.number));
        return value;
    }

    Runtime& it_;
    cudaStream_t handle_;
    const Runtime::Stream& stream_;
};

} // namespace

void replay(Runtime& runtime, Executable& executable, cudaStream_t stream) {
    const int number = runtime.streamOf(stream).number;
    runtime.captures.refuseDefaultStream(number);
    if (executable.plan.steps.empty())
        remark(
            i18n("The graph '{}' has no nodes, so launching it does nothing. A launch becomes a node only if it names "
                 "the stream that is being captured.",
                 executable.plan.name));
    Replay launch(runtime, stream);
    launch.check(executable.plan, (executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
    if (executable.end) runtime.waitFor(number, *executable.end);
    launch.run(executable.plan);
    executable.end = runtime.pointOf(number);
}

} // namespace gg::runtime
