// Instructions in which lanes or warps meet: shuffles, votes, matches, reductions and barriers.
#include "core/base/error.h"
#include "core/sim/actions.h"
#include "core/sim/block.h"
#include "core/sim/checks/block_checks.h"
#include "core/sim/tracing/block_tracer.h"

namespace gg::sim {
namespace {

struct Answer {
    Bits value = 0;
    bool flag = false;
    std::optional<Mask> from; ///< The lanes whose offers went into it, if not all the partners' did
    int absent = -1;          ///< The lane that a shuffle read, if that took no part
};

/// Each lane offers `source`, and waits for the lanes that the operand at `maskPosition` names. `answer` then gets what
/// all lanes offered, the lane itself and its partners.
Action amongMembers(Form& form, Slot source, std::size_t maskPosition, auto answer) {
    form.costs(1, 24);
    form.work.shuffles = form.is("vote", "elect") ? 0 : 1;
    const Meeting then = [=, target = form.out(), flag = form.secondOut()](Warp& warp, Mask lanes, Mask present) {
        Lanes<Bits> sources; // NOLINT(*-member-init): filled below
        Lanes<int> absent;   // NOLINT(*-member-init): filled below
        forEachLane(lanes, [&](int lane) {
            const Answer result = answer(warp, warp.offered, lane, warp.partners[lane] & present);
            warp.set(target, lane, result.value);
            warp.set(flag, lane, result.flag ? 1 : 0);
            sources[lane] = result.from.value_or(warp.partners[lane] & present);
            absent[lane] = result.absent;
        });
        if (warp.block.checks) warp.block.checks->exchange(warp, lanes, sources, absent);
        if (warp.block.tracer) warp.block.tracer->exchange(warp, lanes, sources);
    };
    return [then, source, members = form.in(maskPosition, u32)](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) { warp.offered[lane] = warp.get(source, lane); });
        warp.meet(lanes, members, then);
    };
}

/// Takes the quick way if all 32 lanes are here, and nothing follows their values.
Action wholeWarpOr(const Action& general, Slot members, auto quick) {
    return withBestInstructions([=](Warp& warp, Mask lanes) {
        BlockChecks* const checks = warp.block.checks;
        if (!warp.isWhole(lanes, members) || warp.block.tracer || (checks && checks->undefined.areAbout()))
            return general(warp, lanes);
        if (checks) checks->meet(warp, lanes);
        quick(warp);
    });
}

Mask lanesWith(const Lanes<Bits>& values, Mask among, Bits value) {
    return lanesWhere(among, [&](int lane) { return values[lane] == value; });
}

/// The lane that a shuffle reads, or -1 if that lies beyond its bounds. The modes are up, down, butterfly and index.
int shuffledLane(int mode, int lane, Mask by, Mask bounds) {
    const auto b = static_cast<int>(by % laneCount);
    const auto segment = static_cast<int>(bounds >> 8 & 31);
    const int limit = (lane & segment) | (static_cast<int>(bounds % laneCount) & ~segment);
    const auto ifMode = [mode](int wanted, int value) { return value & -int{mode == wanted}; }; // This has no branch.
    const int from =
        ifMode(0, lane - b) | ifMode(1, lane + b) | ifMode(2, lane ^ b) | ifMode(3, (lane & segment) | (b & ~segment));
    return (ifMode(0, limit - from) | (~ifMode(0, -1) & (from - limit))) <= 0 ? from : -1;
}

Action shuffle(Form& form) {
    const int mode = form.takeOneOf({".up", ".down", ".bfly", ".idx"});
    if (mode < 0) return nullptr;
    form.takeType(b32);
    const Slot source = form.in(1);
    const Slot by = form.in(2, u32);
    const Slot bounds = form.in(3, u32);
    Action general = amongMembers(form, source, 4, [=](Warp& warp, const Lanes<Bits>& values, int lane, Mask partners) {
        const int from = shuffledLane(mode, lane, warp.get(by, lane), warp.get(bounds, lane));
        if (from < 0) return Answer{values[lane], false, laneBits[lane]};
        // What a lane that does not take part gives is undefined.
        if (!hasLane(partners, from)) return Answer{0, true, 0, from};
        return Answer{values[from], true, laneBits[from]};
    });
    const Slot target = form.out();
    if (target.bits != 32 || source.bits != 32) return general;
    return wholeWarpOr(general, form.in(4, u32), [=, flag = form.secondOut()](Warp& warp) {
        const Lanes<Mask>& values = warp.read<Mask>(source);
        Lanes<int> sources; // NOLINT(*-member-init): filled below
        Mask inside = 0;
        for (int lane = 0; lane < laneCount; ++lane) {
            const int from = shuffledLane(mode, lane, warp.read<Mask>(by)[lane], warp.read<Mask>(bounds)[lane]);
            sources[lane] = from < 0 ? lane : from;
            inside |= laneBits[lane] & -Mask{from >= 0};
        }
        Lanes<Mask> results; // NOLINT(*-member-init): filled below
        for (int lane = 0; lane < laneCount; ++lane) results[lane] = values[sources[lane]];
        copyLanes<laneCount>(warp.whole<Mask>(target).data(), results.data());
        if (flag.bits != 0) warp.setPredicate(flag, allLanes, inside);
    });
}

Action vote(Form& form) {
    const int mode = form.takeOneOf({".all", ".any", ".uni", ".ballot"});
    if (mode < 0) return nullptr;
    form.takeType(mode == 3 ? b32 : pred);
    const auto resultOf = [mode](Mask yes, Mask partners) {
        return std::array<Mask, 4>{yes == partners, yes != 0, yes == 0 || yes == partners, yes}[mode];
    };
    const Slot source = form.in(1, pred);
    Action general = amongMembers(form, source, 2, [=](Warp&, const Lanes<Bits>& values, int, Mask partners) {
        return Answer{resultOf(lanesWith(values, partners, 1), partners)};
    });
    return wholeWarpOr(general, form.in(2, u32), [=, target = form.out()](Warp& warp) {
        const Mask result = resultOf(warp.predicate(source), allLanes);
        if (target.bits == 1) warp.setPredicate(target, allLanes, result != 0 ? allLanes : 0);
        if (target.bits == 32) warp.whole<Mask>(target).fill(result);
    });
}

Action match(Form& form) {
    return amongMembers(
        form, form.in(1), 2,
        [wantsAll = form.takeOneOf({".any", ".all"}) == 1](Warp&, const Lanes<Bits>& values, int lane, Mask partners) {
            const Mask same = lanesWith(values, partners, values[lane]);
            return Answer{wantsAll && same != partners ? 0 : same, same == partners};
        });
}

Action reduce(Form& form) {
    const int operation = form.takeOneOf({".add", ".min", ".max", ".and", ".or", ".xor"});
    if (operation < 0 || form.isOfReals()) return nullptr;
    return amongMembers(form, form.in(1), 2,
                        [operation, type = form.type()](Warp&, const Lanes<Bits>& values, int lane, Mask partners) {
                            auto total = type.whole(values[lane]);
                            forEachLane(partners & ~(1U << lane), [&](int other) {
                                const auto b = type.whole(values[other]);
                                total = std::array{total + b, std::min(total, b), std::max(total, b),
                                                   total & b, total | b,          total ^ b}[operation];
                            });
                            return Answer{static_cast<Bits>(total)};
                        });
}

Action barrier(Form& form) {
    form.endsBasicBlock = true;
    if (form.take(".warp") && form.take(".sync"))
        return [members = form.in(0, u32), then = Meeting([](Warp&, Mask, Mask) {})](Warp& warp, Mask lanes) {
            warp.meet(lanes, members, then);
        };
    form.take(".cta");
    const bool isAligned = form.take(".aligned") || form.is("bar");
    form.costs(2, 20);
    enum Mode { Sync, Arrive, Reduce };
    const int mode = form.takeOneOf({".sync", ".arrive", ".red"});
    const std::size_t first = mode == Reduce ? 1 : 0;
    const Slot name = form.in(first, u32);
    const Slot count = form.operandCount() > 2 * first + 1 ? form.in(first + 1, u32) : Slot();
    const Slot ballot = mode == Reduce ? form.in(count.bits == 0 ? 2 : 3, pred) : form.symbols.constant(0, 1);
    if (mode == Reduce) {
        enum Operation { All, Any, Count };
        const int operation = form.takeOneOf({".and", ".or", ".popc"});
        form.takeType(operation == Count ? u32 : pred);
        form.afterwards = [=, target = form.out()](Warp& warp, Mask lanes) {
            forEachLane(lanes, [&](int lane) {
                const auto& state = warp.block.barriers[warp.get(name, lane) % 16];
                const bool holds = operation == All ? state.lastVotes == state.lastArrived : state.lastVotes > 0;
                warp.set(target, lane, operation == Count ? state.lastVotes : int{holds});
            });
        };
    }
    return [=](Warp& warp, Mask lanes) {
        const int lane = firstLane(lanes);
        if (warp.block.checks && isAligned && count.bits == 0) warp.block.checks->arrive(warp, lanes);
        warp.block.arrive(warp, lanes, static_cast<int>(warp.get(name, lane) % 16),
                          static_cast<int>(warp.get(count, lane)), mode != Arrive,
                          std::popcount(lanes & warp.predicate(ballot)));
    };
}

} // namespace

Action decodeCollective(Form& form) {
    if (form.is("bar", "barrier")) return barrier(form);
    if (form.is("activemask")) {
        form.takeType(b32);
        return [target = form.out()](Warp& warp, Mask lanes) {
            forEachLane(lanes, [&](int lane) { warp.set(target, lane, lanes); });
        };
    }
    if (form.is("elect") && form.take(".sync"))
        return amongMembers(form, {}, 1, [](Warp&, const Lanes<Bits>&, int lane, Mask partners) {
            return Answer{static_cast<Bits>(firstLane(partners)), lane == firstLane(partners)};
        });
    if (!form.is("shfl", "vote", "match", "redux") || !form.take(".sync")) return nullptr;
    if (form.is("shfl")) return shuffle(form);
    if (form.is("vote")) return vote(form);
    return form.is("match") ? match(form) : reduce(form);
}

} // namespace gg::sim
