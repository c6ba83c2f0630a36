#include "core/sim/tracing/launch_tracer.h"

namespace gg::sim {

std::pair<Writers*, steps::Index> TracingContext::writersOf(std::int64_t block, steps::Index array) {
    if (arrays.isContested(array)) return {&writers, array};
    const steps::Array& declared = arrays.arrays[array];
    if (!arrays.isDistributed() || declared.space != steps::Array::Space::Shared) return {nullptr, array};
    return {&writersInClusters[program.shape.clusterOf(block)],
            declared.rank < 0 ? arrays.inBlockOf(program.shape.rankOf(block), array) : array};
}

LaunchTracer::LaunchTracer(const steps::Request& request, TracingContext context, bool startsAhead)
    : request_(request), context_(std::move(context)), startsAhead_(startsAhead) {}

BlockTracer* LaunchTracer::start(const Block& block) {
    if (!std::ranges::binary_search(request_.blocks, block.linear)) return nullptr;
    BlockTracer& tracer = *(running_[block.linear] = std::make_unique<BlockTracer>(context_, block.linear));
    tracer.start();
    return &tracer;
}

void LaunchTracer::end(const Block& block) {
    context_.writersInClusters.erase(context_.program.shape.clusterOf(block.linear));
    const auto ended = running_.extract(block.linear);
    if (!ended) return;
    answer_.blocks.push_back(std::move(ended.mapped()->journal.steps));
    if (!request_.runsAll && answer_.blocks.size() == request_.blocks.size()) throw RecordComplete();
}

void LaunchTracer::touch(const Block& block, const Access& access, Mask lanes, const Lanes<Bits>& addresses,
                         const Lanes<Bits>& places) {
    if (block.tracer) block.tracer->noteAccess(access, lanes, addresses, places);
    if (access.use == Use::Load) return;
    const auto& watched = request_.watched;
    forEachLane(lanes, [&](int lane) {
        const auto [kind, array, offset] = context_.arrays.find(addresses[lane]);
        if (kind != ArrayMap::Place::Kind::Array) return;
        const auto [writers, number] = context_.writersOf(block.linear, array);
        if (writers && !block.tracer)
            writers->note(number, offset, access.bytes, {static_cast<std::uint32_t>(block.linear)});
        if (watched && std::cmp_equal(array, watched->array) && offset < watched->offset + watched->bytes &&
            offset + access.bytes > watched->offset)
            watchedWriters_.insert(block.linear);
    });
}

void LaunchTracer::fail(const Finding& fault) {
    answer_.fault = fault;
    if (const auto struck = running_.find(fault.block); struck != running_.end()) struck->second->fail(fault);
}

steps::Answer LaunchTracer::finish(bool hasRunAll) {
    for (const auto& [block, tracer] : running_) {
        steps::BlockSteps& unfinished = answer_.blocks.emplace_back(std::move(tracer->journal.steps));
        unfinished.isCut = !unfinished.fault;
    }
    ArrayMap& arrays = context_.arrays;
    for (steps::Index k = 0; hasRunAll && k < arrays.bufferCount(); ++k) {
        auto writers = context_.writers.stretchesOf(k);
        std::erase_if(writers, [&](const steps::Stretch& stretch) { return stretch.offset >= arrays.arrays[k].bytes; });
        answer_.outcomes.push_back({writers.empty() ? "" : arrays.contentsOf(k), std::move(writers)});
    }
    answer_.arrays = std::move(arrays.arrays);
    answer_.watchedWriters.assign(watchedWriters_.begin(), watchedWriters_.end());
    return std::move(answer_);
}

steps::Answer recordSteps(const steps::Request& request, const Program& program, const FlowTable& flows,
                          const ArrayMap& arrays, const std::function<void(LaunchTracer&)>& execute,
                          const std::function<void()>& restore) {
    const auto attempt = [&](bool startsAhead, bool checksReads) {
        LaunchTracer tracer(request, {program, flows, arrays, {}, request.mostBytes, checksReads}, startsAhead);
        bool hasRunAll = false;
        try {
            execute(tracer);
            hasRunAll = true;
        } catch (const KernelFault& fault) {
            tracer.fail(fault.finding);
        } catch (const RecordComplete&) { // NOLINT(bugprone-empty-catch): it only ends the launch early
        } catch (const RecordFull&) {     // NOLINT(bugprone-empty-catch): the unfinished blocks are marked as cut
        }
        return tracer.finish(hasRunAll);
    };
    if (request.runsAll || request.blocks.size() != 1 || request.blocks[0] == 0 || arrays.isDistributed())
        return attempt(false, false);

    // A block that reads nothing which others may write does the same wherever it comes in the order.
    try {
        return attempt(true, true);
    } catch (const NeedsEarlierBlocks&) {
        restore();
    }
    steps::Answer inOrder = attempt(false, false);
    if (!inOrder.blocks.empty()) return inOrder;
    // An earlier block has faulted. A GPU may start any block first, so that is shown instead.
    restore();
    return attempt(true, false);
}

} // namespace gg::sim
