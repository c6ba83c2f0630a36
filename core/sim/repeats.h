#pragma once

#include "core/sim/grid.h"

namespace gg::sim {

/// What a launch gives if it has the GPU to itself.
struct Outcome {
    Execution execution;
    std::vector<BlockRecord> blocks;
};

/// A program that times a kernel launches it again and again on the same data. The simulator repeats exactly, so once
/// it has seen that every byte which a launch reads is as it was before, it need only write the same bytes again.
class Repeats {
public:
    /// `call` holds all that the launch depends on, but for memory. Null if the launch has to run.
    std::shared_ptr<const Outcome> replay(const std::string& call, GlobalMemory& memory);
    /// After `replay` has failed: whether this launch is likely enough to be repeated.
    bool triesToKeep(const std::string& call);
    /// After the launch, which must have told its uses. `constants` are regions that it may have read anywhere.
    void keep(const std::string& call, std::shared_ptr<const Outcome> outcome, std::set<Bits> constants,
              GlobalMemory& memory, const Undo& undo);

private:
    /// The launch's dealings with one region.
    struct Part {
        Bits address = 0;
        std::uint64_t size = 0;
        std::optional<ByteRanges> unset; ///< Not set if the region is not checked
        ByteRanges read, written;
        std::string before, after; ///< The bytes of those two

        bool holds(const GlobalMemory& memory) const;
    };
    struct Kept {
        std::shared_ptr<const Outcome> outcome;
        std::vector<Part> parts;
        std::int64_t bytes = 0;
    };
    struct Call {
        std::int64_t launches = 0;
        std::int64_t nextKept = 2; ///< It is put off further each time, since the data may never come again.
        std::int64_t latest = 0;
        /// A grid's barrier has two states, which take turns from launch to launch.
        std::array<Kept, 2> kept;
    };

    std::map<std::string, Call> calls_;
    std::int64_t launches_ = 0, bytes_ = 0;
};

} // namespace gg::sim
