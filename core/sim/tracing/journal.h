#pragma once

#include "core/sim/tracing/sources.h"

#include <map>

namespace gg::sim {

/// Thrown when the records of a launch have used up their room.
struct RecordFull {};

/// Writes the tables of one block's steps.
class Journal {
public:
    /// `room` is in bytes, and is shared with the journals of other blocks.
    Journal(std::int64_t block, int warps, std::int64_t& room);

    steps::Index numberOf(const steps::Spot& spot);
    steps::Index numberOf(const steps::Holder& holder);

    /// Whether any variable of the scope has been set in this frame.
    bool hasVariables(steps::Index frame, int scope) const {
        const auto next = holders_.lower_bound({frame, scope, -1});
        return next != holders_.end() && std::get<0>(next->first) == frame && std::get<1>(next->first) == scope;
    }

    /// The lanes are on this spot from now on.
    void beginTurn(int warp, Mask lanes, steps::Index spot, bool resumes);
    /// The last turn, which is begun anew unless these lanes are in it.
    steps::Turn& turnOf(int warp, Mask lanes);
    void endRound() { ++round_; }
    /// Tells how far a warp has come, for its next turn.
    void setPc(int warp, std::uint32_t pc) { warps_[warp].pc = pc; }

    /// What an effect is made of. Whatever is null is empty, or 0 in all lanes.
    struct Parts {
        const Lanes<Bits>* values = nullptr;
        const Lanes<Bits>* places = nullptr;
        const Sources* sources = nullptr;
        const Sources* choosers = nullptr;
    };

    steps::Index add(int warp, steps::Effect effect, const Parts& parts);
    void add(const steps::Handover& handover);
    steps::Index nextEffect() const { return steps.effects.size(); }

    steps::BlockSteps steps;

private:
    struct WarpPlace {
        Lanes<steps::Index> spots{};
        std::uint32_t pc = 0;
    };

    std::uint32_t patternOf(const Lanes<Bits>& values, Mask lanes, int bytes);
    void addLinks(const Sources* sources, Mask lanes, std::size_t most);
    void spend(std::size_t bytes);

    std::int64_t& room_;
    std::uint32_t round_ = 0;
    std::vector<WarpPlace> warps_;
    std::map<std::tuple<steps::Index, int, int, int>, steps::Index> spots_;
    std::map<std::tuple<steps::Index, int, int>, steps::Index> holders_;
    std::array<std::uint32_t, 256> recentPatterns_{}; ///< By a hash of their distances
};

} // namespace gg::sim
