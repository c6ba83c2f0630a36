// How values pass into a function and out of it.
#include "core/sim/tracing/block_tracer.h"

namespace gg::sim {

void BlockTracer::call(const Group& group) {
    const auto& [warp, facts, flow, caller, lanes] = group;
    const FrameFacts outer = frames_[caller];
    if (warp.calls[firstLane(lanes)].size() == outer.calls) {
        // The simulator has answered it itself, as it does for printf and malloc.
        for (const FrameField& field : flow.returned)
            for (Sources& byte : std::span(localBytes(facts, outer.base + field.offset, field.size), field.size))
                byte.take(sourcesOf(group, {}), lanes);
        return;
    }

    forEachGroup(
        lanes, [&](int lane) { return warp.calls[lane].back().routine; },
        [&](std::uint32_t number, Mask same) {
            const std::uint32_t pc = warp.calls[firstLane(same)].back().returnPc - 1;
            const auto [known, isNew] = framesByCall_.try_emplace({caller, pc, number}, frames_.size());
            const steps::Index frame = known->second;
            if (isNew) {
                const bool isUsersCall = flow.place.scope >= 0 || flow.place.line > 0;
                const int depth =
                    isUsersCall ? facts.lines.depthOf(flow.place, {caller, outer.depth}) + 1 : outer.depth;
                frames_.push_back(
                    {depth, outer.calls + 1, number, warp.get(context_.program.framePointer, firstLane(same))});
                journal.steps.frames.push_back({caller, pc});
            }
            forEachLane(same, [&](int lane) { facts.frames[lane] = frame; });

            const Group callee{warp, facts, flow, frame, same};
            const Routine& routine = context_.program.routines[number];
            for (std::uint32_t k = 0; k < context_.flows.registersOf(number); ++k) registerOf(callee, k).forget(same);
            for (Sources& byte :
                 std::span(localBytes(facts, frames_[frame].base, routine.frameBytes), routine.frameBytes))
                byte.forget(same);
            copyFields(callee, frames_[frame].base, routine.parameters, outer.base, flow.arguments);
        });
}

/// This comes before the return runs, while the lanes still have their call.
void BlockTracer::leave(const Group& group) {
    const auto& [warp, facts, flow, frame, lanes] = group;
    const steps::Index caller = journal.steps.frames[frame].caller;
    const auto& targets = warp.calls[firstLane(lanes)].back().results;
    const Bits base = frames_[caller].base;
    copyFields(group, base, targets, frames_[frame].base, context_.program.routines[frames_[frame].routine].results);

    if (const Sources& looked = registerOf(group, FlowTable::steeringRegister); !looked.links.empty()) {
        for (const FrameField& field : targets) {
            for (Sources& byte : std::span(localBytes(facts, base + field.offset, field.size), field.size)) {
                byte.add(looked, lanes);
                byte.verbatim &= ~lanes;
            }
        }
    }
    forEachLane(lanes, [&](int lane) { facts.frames[lane] = caller; });
}

void BlockTracer::copyFields(const Group& group, Bits to, const std::vector<FrameField>& targets, Bits from,
                             const std::vector<FrameField>& sources) {
    for (std::size_t k = 0; k < std::min(targets.size(), sources.size()); ++k) {
        const std::uint32_t bytes = std::min(targets[k].size, sources[k].size);
        localBytes(group.facts, std::max(to + targets[k].offset, from + sources[k].offset), bytes);
        auto& locals = group.facts.locals;
        for (std::uint32_t at = 0; at < bytes; ++at)
            locals[to + targets[k].offset + at].take(locals[from + sources[k].offset + at], group.lanes);
    }
}

} // namespace gg::sim
