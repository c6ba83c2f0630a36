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
        return laneByLane(target, {sources[0], sources[1]}, [=](const Operands& x) {
            return static_cast<Bits>(type.whole(x[0]) >> std::min<Bits>(x[1], 64));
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
    if (part == Low && !narrow)
        return withUnsignedType(type, [&]<class T>(T) {
            return vectorized<T, T, T, T>(target, sources, [](T a, T b, T c) { return a * b + c; });
        });
    if (part == Whole && type.bits == 32) {
        const auto make = [&]<class T>(T) {
            return vectorized<Bits, T, T, Bits>(
                target, sources, [](T a, T b, Bits c) { return static_cast<Bits>(a) * static_cast<Bits>(b) + c; });
        };
        return type.isSigned() ? make(std::int32_t{}) : make(std::uint32_t{});
    }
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
    if (form.is("add", "sub", "addc", "subc")) return addOrSubtract(form);
    if (form.is("mul", "mad", "madc", "mul24", "mad24")) return multiply(form);
    if (form.is("shl", "shr")) return shift(form);
    if (form.is("and")) return logic(form, 2, std::bit_and());
    if (form.is("or")) return logic(form, 2, std::bit_or());
    if (form.is("xor")) return logic(form, 2, std::bit_xor());
    if (form.is("not")) return logic(form, 1, [](auto a, auto) { return ~a; });
    if (form.is("neg")) return wrapping(form, 1, [](auto a, auto) { return -a; });
    if (form.is("cnot")) return exactly(form, 1, [](Wide a, Wide, Wide) -> Wide { return a == 0 ? 1 : 0; });
    if (form.is("abs")) return exactly(form, 1, [](Wide a, Wide, Wide) { return a < 0 ? -a : a; });
    if (form.is("sad")) return exactly(form, 3, [](Wide a, Wide b, Wide c) { return c + (a < b ? b - a : a - b); });
    if (form.is("min")) return exactly(form, 2, [](Wide a, Wide b, Wide) { return std::min(a, b); });
    if (form.is("max")) return exactly(form, 2, [](Wide a, Wide b, Wide) { return std::max(a, b); });
    if (!form.is("div", "rem")) return nullptr;
    form.costs(form.type().bits == 64 ? 70 : 20,
               form.type().bits == 64 ? 300 : 100); // There is no divider, so ptxas writes a routine.
    // Dividing by zero gives all ones, as on the GPU.
    if (form.is("div")) return exactly(form, 2, [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a / b; });
    return exactly(form, 2, [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a % b; });
}

} // namespace gg::sim
