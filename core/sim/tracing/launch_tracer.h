#pragma once

#include "core/sim/tracing/block_tracer.h"
#include "core/steps/request.h"

namespace gg::sim {

/// Thrown when all the blocks that were asked for have ended.
struct RecordComplete {};

/// Gives the blocks that are to be recorded their tracers, and notes what the others write.
class LaunchTracer {
public:
    LaunchTracer(const steps::Request& request, TracingContext context, bool startsAhead);

    std::int64_t firstBlock() const { return startsAhead_ ? request_.blocks.front() : 0; }

    /// Null unless the block is to be recorded.
    BlockTracer* start(const Block& block);
    void end(const Block& block);
    /// `addresses` are generic, and `places` are where they lie in the host's memory.
    void touch(const Block& block, const Access& access, Mask lanes, const Lanes<Bits>& addresses,
               const Lanes<Bits>& places);

    void fail(const Finding& fault);
    steps::Answer finish(bool hasRunAll);

private:
    const steps::Request& request_;
    TracingContext context_;
    bool startsAhead_;
    std::map<std::int64_t, std::unique_ptr<BlockTracer>> running_;
    steps::Answer answer_;
    std::set<std::int64_t> watchedWriters_;
};

/// `execute` runs the launch with a tracer, and `restore` puts memory back as it was before.
steps::Answer recordSteps(const steps::Request& request, const Program& program, const FlowTable& flows,
                          const ArrayMap& arrays, const std::function<void(LaunchTracer&)>& execute,
                          const std::function<void()>& restore);

} // namespace gg::sim
