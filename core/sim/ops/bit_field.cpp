// Instructions that count, find and move bits and bytes.
#include "core/sim/actions.h"

#include <algorithm>

namespace gg::sim {
namespace {

/// A position or a length. The manual allows up to 255; beyond that a GPU wraps for 32 bits and saturates for 64.
int fieldBound(const Type& type, Bits value) {
    return static_cast<int>(type.bits == 64 ? std::min<Bits>(value, 0xff) : value & 0xff);
}

Bits extractField(const Type& type, const Operands& x) {
    const int position = fieldBound(type, x[1]);
    const int length = fieldBound(type, x[2]);
    if (length == 0) return 0;
    const auto field = static_cast<Bits>(type.whole(x[0]) >> std::min(position, 64));
    return type.isSigned() ? signExtended(field, std::min(length, 64)) : lowBits(field, length);
}

Bits insertField(const Type& type, const Operands& x) {
    const int position = fieldBound(type, x[2]);
    if (position >= 64) return x[1];
    const Bits field = lowBits(~Bits{0}, fieldBound(type, x[3])) << position;
    return (x[1] & ~field) | (x[0] << position & field);
}

Bits permuteBytes(const Operands& x) {
    Bits result = 0;
    for (int k = 0; k < 4; ++k) {
        const Bits selector = x[2] >> 4 * k;
        const Bits byte = (x[0] | x[1] << 32) >> 8 * (selector & 7) & 0xff;
        result |= ((selector & 8) == 0 ? byte : (byte >> 7) * 0xff) << 8 * k;
    }
    return result;
}

/// A mode of prmt stands for four patterns, of which the third source picks one.
Action permute(Form& form) {
    constexpr std::array<std::array<Bits, 4>, 6> patterns{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                           {0x5670, 0x6701, 0x7012, 0x0123},
                                                           {0x0000, 0x1111, 0x2222, 0x3333},
                                                           {0x3210, 0x3211, 0x3222, 0x3333},
                                                           {0x0000, 0x1110, 0x2210, 0x3210},
                                                           {0x1010, 0x3232, 0x1010, 0x3232}}};
    const int mode = form.takeOneOf({".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"});
    if (mode < 0) return laneByLane(form, 3, [](const Operands& x) { return permuteBytes(x); });
    return laneByLane(
        form, 3, [ofMode = patterns[mode]](const Operands& x) { return permuteBytes({x[0], x[1], ofMode[x[2] % 4]}); });
}

Bits lookUpLogic(const Operands& x) {
    Bits result = 0;
    forEachLane(x[3] & 0xff, [&](int row) {
        result |= ((row & 4) != 0 ? x[0] : ~x[0]) & ((row & 2) != 0 ? x[1] : ~x[1]) & ((row & 1) != 0 ? x[2] : ~x[2]);
    });
    return result;
}

/// With .and or .or, lop3 also combines a predicate with whether any bit of its result is set.
Action threeWayLogic(Form& form) {
    Action plain = laneByLane(form, 4, lookUpLogic);
    const int logic = form.takeOneOf({".and", ".or"});
    if (logic < 0) return plain;
    return [=, sources = std::array{form.in(1), form.in(2), form.in(3), form.in(4)}, flag = form.secondOut(),
            given = form.in(5, pred)](Warp& warp, Mask lanes) {
        const Mask set = lanesWhere(lanes, [&](int lane) {
            Operands x{};
            std::ranges::transform(sources, x.begin(), [&](Slot slot) { return warp.get(slot, lane); });
            return lowBits(lookUpLogic(x), 32) != 0;
        });
        plain(warp, lanes);
        if (flag.bits != 0)
            warp.setPredicate(flag, lanes, logic == 0 ? set & warp.predicate(given) : set | warp.predicate(given));
    };
}

Bits findNthSet(const Operands& x) {
    auto left = signExtended(x[2], 32);
    const int step = left < 0 ? -1 : 1;
    for (auto bit = static_cast<std::int64_t>(x[1]); bit >= 0 && bit < 32; bit += step) {
        if ((x[0] >> bit & 1) != 0 && (left == 0 || left == step)) return bit;
        if ((x[0] >> bit & 1) != 0) left -= step;
        if (left == 0) break;
    }
    return ~Bits{0};
}

/// A position or a length of 32 and more either wraps, or stands for all the bits that there are.
int boundOf(Bits value, bool clamps) { return static_cast<int>(clamps ? std::min<Bits>(value, 32) : value % 32); }

/// shf, which a rotation becomes too.
Action funnelShift(Form& form, bool clamps) {
    return vectorized<Mask, Mask, Mask, Mask>(
        form.out(), {form.in(1), form.in(2), form.in(3)},
        [kept = clamps ? ~0U : 31U, left = form.takeOneOf({".r", ".l"}) == 1 ? ~0U : 0U](Mask low, Mask high,
                                                                                         Mask given) {
            const Mask amount = std::min(given & kept, 32U);
            const Mask right = ((32 - amount) & left) | (amount & ~left);
            return (right < 32 ? low >> right % 32 : 0) | (right > 0 ? high << (32 - right) % 32 : 0);
        });
}

/// dp4a multiplies four bytes by four bytes. dp2a multiplies two halves by the lower or the upper two bytes.
Action decodeDotProduct(Form& form) {
    const int pairs = form.is("dp4a") ? 4 : 2;
    const int firstByte = form.is("dp2a") && form.takeOneOf({".lo", ".hi"}) == 1 ? 2 : 0;
    const Type a{form.type().kind, 32 / pairs};
    const Type b{form.type(1).kind, 8};
    return laneByLane(form, 3, [=](const Operands& x) {
        Bits sum = x[2];
        for (int k = 0; k < pairs; ++k)
            sum += static_cast<Bits>(a.whole(x[0] >> a.bits * k) * b.whole(x[1] >> 8 * (firstByte + k)));
        return sum;
    });
}

} // namespace

Action decodeBitField(Form& form) {
    form.work = form.is("popc", "clz", "brev", "bfind") ? Work{.special = 8} : logicWork;
    if (form.is("prmt")) return permute(form);
    if (form.is("lop3")) return threeWayLogic(form);
    if (form.is("fns")) return laneByLane(form, 3, findNthSet);
    if (form.is("bfi")) return laneByLane(form, 4, std::bind_front(insertField, form.type()));
    if (!form.is("bfe", "popc", "clz", "brev", "bfind", "shf", "bmsk", "szext", "dp4a", "dp2a")) return nullptr;
    const Type type = form.type();
    if (form.is("bfe")) return laneByLane(form, 3, [=](const Operands& x) { return extractField(type, x); });
    if (form.is("popc"))
        return laneByLane(form, 1, [=](const Operands& x) { return std::popcount(lowBits(x[0], type.bits)); });
    if (form.is("clz"))
        return laneByLane(form, 1,
                          [=](const Operands& x) { return type.bits - std::bit_width(lowBits(x[0], type.bits)); });
    if (form.is("brev")) {
        return laneByLane(form, 1, [=](const Operands& x) {
            Bits reversed = 0;
            for (int bit = 0; bit < type.bits; ++bit) reversed = reversed << 1 | (x[0] >> bit & 1);
            return reversed;
        });
    }
    if (form.is("bfind")) {
        return laneByLane(form, 1, [=, asShift = form.take(".shiftamt")](const Operands& x) {
            const int top =
                static_cast<int>(std::bit_width(lowBits(type.whole(x[0]) < 0 ? ~x[0] : x[0], type.bits))) - 1;
            return asShift && top >= 0 ? type.bits - 1 - top : top;
        });
    }
    if (form.is("shf", "bmsk", "szext")) {
        const bool clamps = form.takeOneOf({".wrap", ".clamp"}) == 1;
        if (form.is("bmsk"))
            return laneByLane(form, 2, [=](const Operands& x) {
                return lowBits(~Bits{0}, boundOf(x[1], clamps)) << boundOf(x[0], clamps);
            });
        if (form.is("szext"))
            return laneByLane(form, 2, [=](const Operands& x) {
                const Type narrow{type.kind, boundOf(x[1], clamps)};
                return narrow.bits == 0 ? 0 : static_cast<Bits>(narrow.whole(x[0]));
            });
        return funnelShift(form, clamps);
    }
    return decodeDotProduct(form);
}

} // namespace gg::sim
