#pragma once

#include "core/device/finding.h"
#include "core/launch/element.h"
#include "core/steps/columns.h"

#include <optional>
#include <span>

/// All that one block did, in the order in which the simulator ran it. Its tables refer to each other by position.
namespace gg::steps {

using Index = std::uint32_t;
constexpr Index none = ~Index{0};

/// A function as reached by one chain of calls. Frame 0 is the kernel, and a caller comes before its callees.
struct Frame {
    Index caller = none;
    std::uint32_t callPc = 0; ///< Orders the calls of one caller
    GG_TABLE(caller, callPc)
};

/// A line as reached in one frame.
struct Spot {
    Index frame = 0;
    std::int32_t file = 0, line = 0, scope = -1;
    std::int32_t depth = 0; ///< How many of the user's functions are open around it, inlined or not
    GG_TABLE(frame, file, line, scope, depth)
};

/// A variable in one frame. Without a variable, it stands for all those of the scope.
struct Holder {
    Index frame = 0;
    std::int32_t scope = 0, variable = -1;
    std::uint64_t address = 0; ///< What a pointer to it holds, if it lies in local memory
    GG_TABLE(frame, scope, variable, address)
};

/// Some lanes of one warp running one line.
struct Turn {
    enum Flag : std::uint8_t {
        Resumes = 1, ///< They began the line earlier, and have since made a call or waited.
        Loops = 2,   ///< They went back to the top of a loop.
        Waits = 4    ///< They came to a barrier.
    };

    Index spot = 0;
    Mask lanes = 0;
    Index firstEffect = 0;   ///< Its effects end where the next turn's start.
    std::uint32_t round = 0; ///< How many barriers had opened
    std::uint32_t pc = 0;    ///< Of the warps that could go next, those with the lowest are furthest behind.
    std::uint8_t warp = 0, flags = 0;
    GG_TABLE(spot, lanes, firstEffect, round, pc, warp, flags)

    bool has(Flag flag) const { return (flags & flag) != 0; }
};

/// An earlier effect that went into this one, in these lanes.
struct Link {
    Index effect = 0;
    Mask lanes = 0;
    GG_TABLE(effect, lanes)
};

/// A value that each of some lanes got or gave. Arithmetic between two effects leaves only a link.
struct Effect {
    enum class Kind : std::uint8_t {
        Assign,   ///< To the holder `target`, at the byte `place`
        Leave,    ///< The scope of the holder `target` has ended, so its variables are unset again.
        Load,     ///< From the array `target`, at the byte `place`
        Store,    ///< To the same
        Fetch,    ///< The load of an atomic. Its store is the next effect, and the lanes take turns at the pair.
        Exchange, ///< A shuffle or a vote. `place` is the mask of the lanes whose values came.
        Blend,    ///< The same for a matrix instruction, of which it is not known just which values went where
        Gather    ///< Has no value. It only stands for links that have become too many to carry along.
    };

    Bits value = 0;
    std::uint32_t valuePattern = 0;
    std::uint32_t place = 0, placePattern = 0;
    Index target = 0;
    Mask lanes = 0;
    Index firstLink = 0;       ///< Its links end where the next effect's start.
    std::uint8_t choosers = 0; ///< So many of the first links only chose the address or the lane.
    Kind kind = Kind::Assign;
    Element element = Element::U32;
    GG_TABLE(value, valuePattern, place, placePattern, target, lanes, firstLink, choosers, kind, element)

    bool reads() const { return kind == Kind::Load || kind == Kind::Fetch; }
    bool isOfMemory() const { return reads() || kind == Kind::Store; }
};

/// One lane's part in an effect.
struct Node {
    Index effect = 0;
    int lane = 0;
    auto operator<=>(const Node&) const = default;
};

/// Bytes that a load found as another block had left them. These are sorted by the load and its lane.
struct Handover {
    Index load = 0;
    std::uint32_t offset = 0; ///< In the load's array
    std::uint32_t block = 0;
    Index store = none; ///< In that block's steps, if they were recorded in the same run
    std::uint8_t lane = 0, storeLane = 0, bytes = 0;
    GG_TABLE(load, offset, block, store, lane, storeLane, bytes)
};

struct BlockSteps {
    std::int64_t block = 0;
    std::optional<Finding> fault; ///< It struck in the last turn.
    bool isCut = false;           ///< Whether the block went on after the record was full
    std::vector<Frame> frames;
    std::vector<Spot> spots;
    std::vector<Holder> holders;
    std::vector<Turn> turns;
    std::vector<Effect> effects;
    std::vector<Link> links;
    std::vector<Handover> handovers;
    Patterns patterns;
    GG_FIELDS(block, fault, isCut, frames, spots, holders, turns, effects, links, handovers, patterns)

    std::int64_t bytes() const {
        const auto bytesOf = [](const auto& table) { return std::span(table).size_bytes(); };
        return static_cast<std::int64_t>(bytesOf(turns) + bytesOf(effects) + bytesOf(links) + bytesOf(handovers) +
                                         bytesOf(patterns.rows));
    }

    Bits valueOf(const Effect& effect, int lane) const {
        return lowBits(effect.value + patterns.distance(effect.valuePattern, lane),
                       8 * static_cast<int>(sizeOf(effect.element)));
    }
    std::uint32_t placeOf(const Effect& effect, int lane) const {
        return static_cast<std::uint32_t>(effect.place + patterns.distance(effect.placePattern, lane));
    }
    Index endOfEffects(Index turn) const {
        return turn + 1 < turns.size() ? turns[turn + 1].firstEffect : effects.size();
    }
    Index endOfLinks(Index effect) const {
        return effect + 1 < effects.size() ? effects[effect + 1].firstLink : links.size();
    }
};

} // namespace gg::steps
