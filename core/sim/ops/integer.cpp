// Integer arithmetic, logic and shifts.
#include "core/sim/actions.h"

#include <algorithm>

namespace gg::sim {
namespace {

using Wide = __int128_t;

/// The low bits of a sum, a product or a logical operation do not depend on the sign or on the bits above them, so
/// one unsigned type serves all.
Action wrapping(Form& form, std::size_t sources, auto function) {
    return withUnsignedType(form.type(), [&]<class T>(T) {
        return vectorized<T, T, T>(form.out(), {form.in(1), form.in(sources)}, function);
    });
}

Action logic(Form& form, std::size_t sources, auto function) {
    if (form.type().bits > 1) return wrapping(form, sources, function);
    form.costs(0.1F, 0); // A comparison can do this too.
    form.work = {};
    return [=, target = form.out(), a = form.in(1), b = form.in(sources)](Warp& warp, Mask lanes) {
        warp.setPredicate(target, lanes, function(warp.predicate(a), warp.predicate(b)));
    };
}

Action shift(Form& form) {
    const Type type = form.type();
    const Slot target = form.out();
    const std::array sources{form.in(1), form.in(2, u32)};
    if (form.is("shl"))
        return withUnsignedType(type, [&]<class T>(T) {
            return vectorized<T, T, Mask>(target, sources, [](T a, Mask n) { return n < 8 * sizeof a ? a << n : 0; });
        });
    if (type.bits < 32)
        return vectorized<Mask, Mask, Mask>(target, sources, [extend = Extension<Mask>(type)](Mask a, Mask n) {
            return static_cast<std::int32_t>(extend(a)) >> std::min(n, 31U);
        });
    return withWholeType(type, [&]<class T>(T) {
        return vectorized<T, T, Mask>(target, sources, [](T a, Mask n) {
            constexpr Mask last = 8 * sizeof a - 1;
            return n <= last || std::is_signed_v<T> ? a >> std::min(n, last) : 0;
        });
    });
}

/// add, sub and mad with a carry in or out. `term` gives the first summand, and the second is at `lastPosition`.
/// A GPU subtracts by adding the complement and one, so after a subtraction the flag is set if there was no borrow.
/// The manual speaks of a borrow, but the compiler's own 128-bit division reads the flag with addc.
Action withCarry(Form& form, bool carriesOut, std::size_t lastPosition, const LaneFunction& term) {
    const bool subtracts = form.is("sub", "subc");
    form.reach = Op::Reach::State;
    return [=, bits = form.type().bits, carriesIn = form.is("addc", "subc", "madc"), target = form.out(),
            a = form.in(1), b = form.in(2), last = form.in(lastPosition)](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            const Wide first = lowBits(term({warp.get(a, lane), warp.get(b, lane)}), bits);
            const Wide second = lowBits(subtracts ? ~warp.get(last, lane) : warp.get(last, lane), bits);
            const bool carry = carriesIn ? hasLane(warp.carry, lane) : subtracts;
            const Wide sum = first + second + int{carry};
            warp.set(target, lane, static_cast<Bits>(sum));
            if (carriesOut) warp.carry = (warp.carry & ~(1U << lane)) | Mask{sum >> bits != 0} << lane;
        });
    };
}

Action multiply(Form& form) {
    enum Part { Low, High, Whole };
    const int part = form.takeOneOf({".lo", ".hi", ".wide"});
    const Type type = form.type();
    const bool adds = form.is("mad", "madc", "mad24");
    const bool narrow = form.is("mul24", "mad24");
    const bool saturates = form.take(".sat");
    const auto product = [=, factor = narrow ? Type{type.kind, 24} : type](const Operands& x) {
        const auto all = static_cast<__uint128_t>(factor.whole(x[0])) * static_cast<__uint128_t>(factor.whole(x[1]));
        return static_cast<Bits>(part != High ? all : all >> (narrow ? 16 : type.bits));
    };
    if (const bool carriesOut = form.take(".cc"); carriesOut || form.is("madc"))
        return withCarry(form, carriesOut, 3, product);

    const Type sum{type.kind, part == Whole ? 2 * type.bits : type.bits};
    const Slot target = form.out();
    const std::array sources{form.in(1), form.in(2), adds ? form.in(3, sum) : form.symbols.constant(0, sum.bits)};
    form.costs(type.bits == 64 ? 4 : 1, type.bits == 64 ? 15 : 5);
    form.work = {.reals =
                     type.bits == 64 ? 8.0F : 2.0F}; // The unit for reals multiplies integers too, at half its rate.
    if (part == Low && !narrow)
        return withUnsignedType(type, [&]<class T>(T) {
            return vectorized<T, T, T, T>(target, sources, [](T a, T b, T c) { return a * b + c; });
        });
    if (part == Whole && type.bits == 32) {
        const auto make = [&]<class T>(T) {
            using Product = std::conditional_t<std::is_signed_v<T>, std::int64_t, Bits>;
            // Nearly always an index is scaled by the size of an element.
            const Bits factor = form.operand(2).kind == ptx::Operand::Kind::Constant ? form.literal(2) : 0;
            if (!adds) { // ptxas joins it with the addition that makes an address of it.
                form.costs(0.1F, 0);
                form.work = {};
            }
            if (!adds && std::has_single_bit(factor) && factor < 1U << 31)
                return vectorized<Bits, T>(target, {sources[0]}, [shift = std::countr_zero(factor)](T a) {
                    return static_cast<Bits>(a) << shift;
                });
            return vectorized<Bits, T, T, Bits>(target, sources,
                                                [](T a, T b, Bits c) { return static_cast<Bits>(Product{a} * b) + c; });
        };
        return type.isSigned() ? make(std::int32_t{}) : make(std::uint32_t{});
    }
    if (part == High && type.bits == 32 && !narrow && !saturates) {
        const auto make = [&]<class T>(T) {
            return vectorized<Mask, T, T, Mask>(target, sources, [](T a, T b, Mask c) {
                using Product = std::conditional_t<std::is_signed_v<T>, std::int64_t, Bits>;
                return static_cast<Mask>(Product{a} * b >> 32) + c;
            });
        };
        return type.isSigned() ? make(std::int32_t{}) : make(std::uint32_t{});
    }
    if ((part == Whole && type.bits == 16) || (part == Low && narrow && !saturates))
        return vectorized<Mask, Mask, Mask, Mask>(
            target, sources, [extend = Extension<Mask>({type.kind, narrow ? 24 : 16})](Mask a, Mask b, Mask c) {
                return extend(a) * extend(b) + c;
            });
    return laneByLane(target, {sources[0], sources[1], sources[2]}, [=](const Operands& x) {
        return saturates ? static_cast<Bits>(type.clamped(type.whole(product(x)) + type.whole(x[2])))
                         : product(x) + x[2];
    });
}

/// It also takes the packed types, and the modifier that turns a result below 0 into 0.
Action exactly(Form& form, std::size_t sources, Wide (*function)(Wide, Wide, Wide), bool saturates = false) {
    const Type type = form.type();
    const bool rectifies = form.is("min", "max") && form.take(".relu");
    const auto ofElement = [=](const Operands& x, int shift) {
        const Wide result = function(type.whole(x[0] >> shift), type.whole(x[1] >> shift), type.whole(x[2] >> shift));
        return rectifies && result < 0 ? 0 : static_cast<Bits>(saturates ? type.clamped(result) : result);
    };
    if (type.count == 1) return laneByLane(form, sources, [=](const Operands& x) { return ofElement(x, 0); });
    return laneByLane(form, sources,
                      [=](const Operands& x) { return ofElement(x, 16) << 16 | lowBits(ofElement(x, 0), 16); });
}

/// min, max and abs.
Action choose(Form& form) {
    const Type type = form.type();
    const bool isPlain =
        type.count == 1 && type.bits >= 32 && std::ranges::count(form.instruction.modifiers, ".relu") == 0;
    if (!isPlain && form.is("abs")) return exactly(form, 1, [](Wide a, Wide, Wide) { return a < 0 ? -a : a; });
    if (!isPlain && form.is("min")) return exactly(form, 2, [](Wide a, Wide b, Wide) { return std::min(a, b); });
    if (!isPlain) return exactly(form, 2, [](Wide a, Wide b, Wide) { return std::max(a, b); });
    return withWholeType(type, [&]<class T>(T) {
        using Word = std::make_unsigned_t<T>;
        if (form.is("abs"))
            return vectorized<Word, T>(form.out(), {form.in(1)}, [](T a) {
                return std::cmp_less(a, 0) ? -static_cast<Word>(a) : static_cast<Word>(a);
            });
        // The largest is the complement of the least of the complements.
        return vectorized<T, T, T>(
            form.out(), {form.in(1), form.in(2)},
            [flip = form.is("max") ? ~T{0} : T{0}](T a, T b) { return std::min<T>(a ^ flip, b ^ flip) ^ flip; });
    });
}

/// Dividing by zero gives all ones, as on the GPU.
Action divide(Form& form) {
    const Type type = form.type();
    // There is no divider, so ptxas writes a routine.
    form.costs(type.bits == 64 ? 70 : 20, type.bits == 64 ? 300 : 100);
    form.work = {.logic = form.cost.issue, .reals = form.cost.issue / 2, .special = 8};
    if (type.bits != 32 && form.is("div"))
        return exactly(form, 2, [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a / b; });
    if (type.bits != 32) return exactly(form, 2, [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a % b; });
    // A double holds such a quotient well enough for its whole part to be exact.
    const auto make = [&]<class T>(T) {
        return vectorized<Mask, T, T>(
            form.out(), {form.in(1), form.in(2)}, [wantsRest = form.is("rem") ? ~0U : 0U](T a, T b) {
                const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1); // The quotient might not fit.
                const double divisor = b == 0 || negates ? T{1} : b;
                const auto whole = static_cast<Mask>(static_cast<T>(a / divisor));
                const Mask quotient = negates ? -whole : whole;
                const Mask rest = static_cast<Mask>(a) - quotient * static_cast<Mask>(b);
                return b == 0 ? ~0U : (rest & wantsRest) | (quotient & ~wantsRest);
            });
    };
    return type.isSigned() ? make(std::int32_t{}) : make(std::uint32_t{});
}

Action addOrSubtract(Form& form) {
    const bool adds = form.is("add");
    if (const bool carriesOut = form.take(".cc"); carriesOut || form.is("addc", "subc"))
        return withCarry(form, carriesOut, 2, [](const Operands& x) { return x[0]; });
    const bool saturates = form.take(".sat");
    if (!saturates && form.type().count == 1)
        return adds ? wrapping(form, 2, std::plus()) : wrapping(form, 2, std::minus());
    if (adds) return exactly(form, 2, [](Wide a, Wide b, Wide) { return a + b; }, saturates);
    return exactly(form, 2, [](Wide a, Wide b, Wide) { return a - b; }, saturates);
}

} // namespace

Action decodeInteger(Form& form) {
    if (form.isOfReals()) return nullptr;
    // ptxas gives about half of the additions and left shifts to the unit for reals.
    form.work = form.is("add", "sub", "shl") ? Work{.logic = 1, .reals = 0.5} : logicWork;
    if (form.is("add", "sub", "addc", "subc")) return addOrSubtract(form);
    if (form.is("mul", "mad", "madc", "mul24", "mad24")) return multiply(form);
    if (form.is("shl", "shr")) return shift(form);
    if (form.is("and")) return logic(form, 2, std::bit_and());
    if (form.is("or")) return logic(form, 2, std::bit_or());
    if (form.is("xor")) return logic(form, 2, std::bit_xor());
    if (form.is("not")) return logic(form, 1, [](auto a, auto) { return ~a; });
    if (form.is("neg")) return wrapping(form, 1, [](auto a, auto) { return -a; });
    if (form.is("cnot")) return exactly(form, 1, [](Wide a, Wide, Wide) -> Wide { return a == 0 ? 1 : 0; });
    if (form.is("sad")) return exactly(form, 3, [](Wide a, Wide b, Wide c) { return c + (a < b ? b - a : a - b); });
    if (form.is("min", "max", "abs")) return choose(form);
    return form.is("div", "rem") ? divide(form) : nullptr;
}

} // namespace gg::sim
