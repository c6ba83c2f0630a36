#pragma once

#include "core/sim/access.h"
#include "core/sim/tracing/array_map.h"
#include "core/sim/tracing/line_follower.h"
#include "core/sim/tracing/writers.h"

namespace gg::sim {

/// Thrown when a block that was started ahead of its turn reads what an earlier block may have written.
struct NeedsEarlierBlocks {};

/// What the tracers of one launch's blocks share.
struct TracingContext {
    const Program& program;
    const FlowTable& flows;
    ArrayMap arrays;
    Writers writers;
    std::int64_t room = 0;
    bool skipsEarlierBlocks = false;
    std::map<std::int64_t, Writers> writersInClusters; ///< Of the shared memory of each that runs

    /// Where the writers of one of a block's arrays are noted, and under which number. Null if only it can write there.
    std::pair<Writers*, steps::Index> writersOf(std::int64_t block, steps::Index array);
};

/// Records the steps of one block. It runs each op, and works out which earlier effects went into what the op set.
class BlockTracer {
public:
    BlockTracer(TracingContext& context, std::int64_t block);

    /// Gives the kernel's parameters their values.
    void start();
    void run(Warp& warp, const Op& op, Mask lanes);
    void fail(const Finding& fault);

    /// Instructions report these while they run.
    void noteAccess(const Access& access, Mask lanes, const Lanes<Bits>& addresses, const Lanes<Bits>& places);
    struct Update {
        Bits old, updated;
        bool isStored;
    };
    void noteAtomic(int lane, std::size_t element, const Update& update);
    struct Texel {
        Bits address;
        const char* place;
        int bytes;
    };
    void noteTexel(int lane, unsigned corner, int channel, const Texel& texel);
    void openBarrier();

    /// These two come when all the lanes have met. `from` has the lanes whose offers went to each.
    void exchange(Warp& warp, Mask lanes, const Lanes<Bits>& from);
    void blend(Warp& warp);

    Journal journal;

private:
    /// One request to memory. `places` are where its addresses lie in the host's memory.
    struct Touch {
        const Access* access = nullptr; ///< Null for a texture
        int bytes = 0;
        Mask lanes = 0;
        Lanes<Bits> addresses{}, places{};
    };

    struct FrameFacts {
        int depth = 0; ///< How many of the user's functions its callers hold open
        std::uint32_t calls = 0, routine = 0;
        Bits base = 0; ///< In local memory
    };

    struct WarpFacts {
        LineFollower lines;
        Lanes<steps::Index> frames{};
        std::vector<std::vector<Sources>> registers;       ///< By the depth of calls, and then by number
        std::vector<Sources> locals;                       ///< For each byte
        std::vector<std::vector<steps::Index>> parameters; ///< For each byte of each, the effect that set it
        Sources offered;
    };

    /// Lanes of one warp that run an op in the same frame.
    struct Group {
        Warp& warp;
        WarpFacts& facts;
        const Flow& flow;
        steps::Index frame;
        Mask lanes;
    };

    void forEachFrame(Warp& warp, const Flow& flow, Mask lanes, const auto& visit);
    Sources& registerOf(const Group& group, std::uint32_t number);
    const Sources& sourcesOf(const Group& group, Slot slot);
    const Sources& sourcesOfAll(const Group& group, std::span<const Slot> slots);
    void setResults(const Group& group, const Sources& from);
    void setResult(const Group& group, Slot slot, const Sources& from, Mask lanes);
    void setResult(const Group& group, Slot slot, steps::Index effect, Mask lanes);

    // In block_tracer.cpp
    void before(const Group& group, Mask acting);
    void after(const Group& group);
    void assignFrom(const Group& group, const Flow::Home& home);
    void compute(const Group& group);
    void select(const Group& group);
    void tally(const Group& group);

    // In traced_calls.cpp
    void call(const Group& group);
    void leave(const Group& group);
    void copyFields(const Group& group, Bits to, const std::vector<FrameField>& targets, Bits from,
                    const std::vector<FrameField>& sources);

    // In traced_memory.cpp
    void forEachPlace(const Group& group, const Touch& touch, int skipped, const auto& visit);
    void load(const Group& group, const Touch& touch, int skipped, Element element, Sources& into);
    void store(const Group& group, const Touch& touch, int skipped, Element element, const Lanes<Bits>* values,
               const Sources& from);
    void storeLocal(const Group& group, std::uint32_t offset, Element element, const Lanes<Bits>& values,
                    const Sources& from, const Sources& choosers);
    void loadParameter(const Group& group, const ArrayMap::Place& place, int bytes, Sources& into);
    void noteHandovers(steps::Index load, steps::Index array, int lane, std::uint32_t offset, int bytes);
    void noteWriter(steps::Index store, steps::Index array, int lane, std::uint32_t offset, int bytes);
    void loadRegisters(const Group& group);
    void storeRegisters(const Group& group);
    void update(const Group& group, std::size_t element);
    void copy(const Group& group);
    void copyPieces(const Group& group, const Touch& from, const Touch& to);
    void sample(const Group& group);
    Sources* localBytes(WarpFacts& facts, Bits offset, std::size_t bytes);

    TracingContext& context_;
    const steps::Script& script_;
    std::vector<WarpFacts> warps_;
    std::vector<FrameFacts> frames_;
    std::map<std::tuple<steps::Index, std::uint32_t, std::uint32_t>, steps::Index> framesByCall_;

    std::vector<Touch> touches_;                                   ///< Of the op that is running
    std::array<Lanes<Bits>, mostVectorLength> olds_{}, updates_{}; ///< Of the atomic that is running
    Mask storers_ = 0;                                             ///< Its lanes whose comparison held, if it has one
    Sources ballots_, countedBallots_; ///< Of the barrier that is filling, and of the one that opened last
    Sources united_, loaded_;          ///< Scratch, kept so that it need not be allocated for each op
};

void BlockTracer::forEachFrame(Warp& warp, const Flow& flow, Mask lanes, const auto& visit) {
    WarpFacts& facts = warps_[warp.index];
    if (frames_.size() == 1 && lanes != 0) return visit(Group{warp, facts, flow, 0, lanes});
    const auto frames = facts.frames; // A call changes them.
    forEachGroup(
        lanes, [&](int lane) { return frames[lane]; },
        [&](steps::Index frame, Mask same) { visit(Group{warp, facts, flow, frame, same}); });
}

} // namespace gg::sim
