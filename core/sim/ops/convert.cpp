// Conversions between types, which PTX calls cvt.
#include "core/sim/actions.h"
#include "core/sim/ops/quick_reals.h"

#include <algorithm>
#include <cmath>

namespace gg::sim {
namespace {

Action betweenIntegers(Form& form, const Type& to, const Type& from) {
    const Slot target = form.out();
    const Slot source = form.in(1, from);
    const bool saturates = form.take(".sat");
    form.costs(0.5, 2);
    if (!saturates && target.bits == to.bits && source.bits == from.bits)
        return withWholeType(from, [&]<class From>(From) {
            return withUnsignedType(
                to, [&]<class To>(To) { return vectorized<To, From>(target, {source}, [](From a) { return a; }); });
        });
    if (!saturates && target.bits >= 32 && source.bits == 32)
        return withUnsignedType({Type::Kind::Untyped, target.bits}, [&]<class T>(T) {
            return vectorized<T, Mask>(target, {source}, [read = Extension<T>(from), write = Extension<T>(to)](Mask a) {
                return write(read(a));
            });
        });
    return laneByLane(target, {source}, [=](const Operands& x) {
        return static_cast<Bits>(saturates ? to.clamped(from.whole(x[0]))
                                           : to.whole(static_cast<Bits>(from.whole(x[0]))));
    });
}

/// cvt.pack puts two clamped numbers side by side. What is left of the word comes from a third source.
Action packClamped(Form& form) {
    const int narrow = form.takeOneOf({".u2", ".s2", ".u4", ".s4"});
    const Type to = narrow < 0 ? form.type()
                               : Type{narrow % 2 == 0 ? Type::Kind::Unsigned : Type::Kind::Signed, narrow < 2 ? 2 : 4};
    const std::size_t position = narrow < 0 ? 1 : 0;
    const Type from = form.type(position);
    if (!form.take(".sat")) return nullptr;
    const Slot rest = to.bits < 16 ? form.in(3, form.type(position + 1)) : Slot();
    return laneByLane(form.out(), {form.in(1, from), form.in(2, from), rest}, [=](const Operands& x) {
        const auto field = [&](int k) { return lowBits(static_cast<Bits>(to.clamped(from.whole(x[k]))), to.bits); };
        return (x[2] << to.bits | field(0)) << to.bits | field(1);
    });
}

/// Rounds to the nearest .tf32, and a tie away from zero.
Action roundAway(Form& form, const Type& to, const Type& from) {
    const Bits largest = bitsOf(largestOf(to), from);
    return laneByLane(form.out(), {form.in(1, from)}, [=, staysFinite = form.take(".satfinite")](const Operands& x) {
        const Real value = realOf(x[0], from);
        if (staysFinite && std::abs(value) > largestOf(to)) return (x[0] & 0x8000'0000) | largest;
        const Bits half = std::isfinite(value) ? Bits{1} << (to.unusedBits - 1) : 0;
        return (x[0] + half) >> to.unusedBits << to.unusedBits;
    });
}

} // namespace

Action decodeConvert(Form& form) {
    if (!form.is("cvt")) return nullptr;
    if (form.take(".pack")) return packClamped(form);
    const Type to = form.type(0);
    const Type from = form.type(1);
    if ((from.count > 1 && (to.count == 1 || !from.isReal())) || from.unusedBits > 0) return nullptr;
    if (!to.isReal() && !from.isReal()) return betweenIntegers(form, to, from);
    if (to.unusedBits > 0 && form.take(".rna")) return roundAway(form, to, from);

    const int toWhole = form.takeOneOf({".rni", ".rzi", ".rmi", ".rpi"});
    const Rounding rounding = form.takeRounding().value_or(Rounding::Nearest);
    const bool flushes = form.take(".ftz");
    const bool saturates = form.take(".sat");
    const bool rectifies = form.take(".relu");
    const Real most = form.take(".satfinite") ? largestOf(to) : INFINITY;
    const Type used{to.kind, to.bits - to.unusedBits, to.fractionBits - to.unusedBits};
    // Rounding to a whole number, and anything with a double, takes the special function unit.
    const bool isSpecial = toWhole >= 0 || to.bits == 64 || from.bits == 64;
    form.costs(1, isSpecial ? 18 : 6);
    form.work = isSpecial ? Work{.special = 8} : logicWork;
    if (!rectifies && std::isinf(most))
        if (Action quick = quickConversion(form, to, from, {rounding, flushes, saturates},
                                           toWhole < 0 ? std::nullopt : std::optional(static_cast<Rounding>(toWhole))))
            return quick;
    const auto convert = [=](Bits bits) -> Bits {
        Real value =
            from.isReal() ? realOf(bits, from, flushes && from.bits == 32) : static_cast<Real>(from.whole(bits));
        if (toWhole >= 0) value = roundedToWhole(value, static_cast<Rounding>(toWhole));
        if (!to.isReal() && std::isnan(value))
            return from.bits == 64 || to.bits == 64 ? static_cast<Bits>(to.whole(Bits{1} << (to.bits - 1))) : 0;
        if (!to.isReal())
            return static_cast<Bits>(to.clamped(static_cast<__int128_t>(std::clamp<Real>(value, -0x1p65, 0x1p65))));
        if (saturates) value = value > 0 ? std::min<Real>(value, 1) : 0;
        if (rectifies && value <= 0) value = 0;
        // A double keeps the sign of a float's NaN, which printf shows.
        if (to.bits == 64 && std::isnan(value)) return std::bit_cast<Bits>(static_cast<double>(value));
        return bitsOf(std::clamp(value, -most, most), used, rounding, flushes && to.bits == 32) << to.unusedBits;
    };
    if (to.count == 1)
        return laneByLane(form.out(), {form.in(1, from)}, [=](const Operands& x) { return convert(x[0]); });
    if (from.count == 2)
        return laneByLane(form.out(), {form.in(1, from)},
                          [=](const Operands& x) { return convert(x[0] >> from.bits) << to.bits | convert(x[0]); });
    return laneByLane(form.out(), {form.in(1, from), form.in(2, from)},
                      [=](const Operands& x) { return convert(x[0]) << to.bits | convert(x[1]); });
}

} // namespace gg::sim
