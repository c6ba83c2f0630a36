#include "core/sim/ops/quick_reals.h"

#include "core/sim/actions.h"
#include "core/sim/elementary.h"

#include <xmmintrin.h>

namespace gg::sim {
namespace {

constexpr Type f16{Type::Kind::Real, 16, 10};

/// The processor's own rounding modes are those of a GPU.
Action roundedAs(Rounding rounding, Action action) {
    constexpr std::array<unsigned, 4> modes{_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN, _MM_ROUND_UP};
    if (rounding == Rounding::Nearest || !action) return action;
    return [action, mode = modes.at(static_cast<std::size_t>(rounding))](Warp& warp, Mask lanes) {
        constexpr unsigned usual = _MM_MASK_MASK | _MM_EXCEPT_MASK;
        _mm_setcsr(usual | mode);
        action(warp, lanes);
        _mm_setcsr(usual);
    };
}

float widenedHalf(std::uint32_t bits) {
    const std::uint32_t exponent = bits >> 10 & 31;
    const std::uint32_t moved = (bits & 0x7fff) << 13; // In a float's fields, the exponent counts for 112 less.
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(bits & 0x3ff)) * 0x1p-24F);
    const std::uint32_t finite = exponent == 0 ? subnormal : moved + (112U << 23);
    return std::bit_cast<float>((exponent == 31 ? moved | 0x7f800000 : finite) | (bits & 0x8000) << 16);
}

std::uint32_t narrowedToHalf(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = bits & 0x7fffffff;
    // The last place of 0.5 is that of a subnormal half, so the processor does the rounding.
    const std::uint32_t subnormal =
        std::bit_cast<std::uint32_t>(std::abs(value) + 0.5F) - std::bit_cast<std::uint32_t>(0.5F);
    const std::uint32_t normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const std::uint32_t rounded = magnitude < 113U << 23 ? subnormal : std::min(normal, 0x7c00U);
    return magnitude > 0x7f800000 ? 0x7fff : rounded | (bits >> 16 & 0x8000);
}

/// The product of two halves is exact in a float. The sum is rounded to odd, so that rounding it again does no harm.
std::uint32_t fusedOfHalves(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const float product = widenedHalf(a) * widenedHalf(b);
    const float addend = widenedHalf(c);
    const float sum = product + addend;
    const float taken = sum - product;
    const float lost = (product - (sum - taken)) + (addend - taken);
    const auto bits = std::bit_cast<std::uint32_t>(sum);
    const std::uint32_t odd = (bits - ((bits ^ std::bit_cast<std::uint32_t>(lost)) >> 31)) | 1;
    return narrowedToHalf(std::bit_cast<float>(std::abs(lost) > 0 ? odd : bits));
}

Action arithmeticOfHalves(Form& form) {
    if (!form.is("add", "sub", "mul", "fma")) return nullptr;
    const auto twice = [&](Bits half) { return form.symbols.constant(half << 16 | half, 32); };
    std::array sources{form.in(1), form.in(2), form.is("fma") ? form.in(3) : twice(0x8000)};
    if (form.is("add", "sub")) sources = {sources[1], twice(form.is("add") ? 0x3c00 : 0xbc00), sources[0]};
    return vectorized<Mask, Mask, Mask, Mask>(form.out(), sources, [](Mask a, Mask b, Mask c) {
        return fusedOfHalves(a >> 16, b >> 16, c >> 16) << 16 | fusedOfHalves(a, b, c);
    });
}

/// A double keeps whichever NaN the processor gives.
template <class T> T settled(T value) { return sizeof(T) == 4 ? canonical(value) : value; }

template <class T> Action plainArithmetic(Form& form) {
    const auto binary = [&](auto function) {
        return vectorized<T, T, T>(form.out(), {form.in(1), form.in(2)},
                                   [=](T a, T b) { return settled<T>(function(a, b)); });
    };
    if (form.is("add")) return binary(std::plus());
    if (form.is("sub")) return binary(std::minus());
    if (form.is("mul")) return binary(std::multiplies());
    if (form.is("div")) return binary(std::divides());
    return vectorized<T, T, T, T>(form.out(), {form.in(1), form.in(2), form.in(3)},
                                  [](T a, T b, T c) { return settled(std::fma(a, b, c)); });
}

Action flushingArithmetic(Form& form, const RealModifiers& modifiers) {
    const Flush flush(modifiers.flushes);
    if (form.is("div")) {
        // div.approx multiplies by the reciprocal, which for the largest divisors is too small for a float.
        return vectorized<float, float, float>(
            form.out(), {form.in(1), form.in(2)},
            [=, most = modifiers.isApproximate ? 0x1p126F : HUGE_VALF](float a, float b) {
                return canonical(flush(flush(a) / (std::abs(b) > most ? std::copysign(HUGE_VALF, b) : flush(b))));
            });
    }
    if (form.is("mul"))
        return vectorized<float, float, float>(form.out(), {form.in(1), form.in(2)},
                                               [=](float a, float b) { return canonical(flush(flush(a) * flush(b))); });
    const Slot one = form.symbols.constant(std::bit_cast<std::uint32_t>(form.is("sub") ? -1.0F : 1.0F), 32);
    const std::array given{form.in(1), form.in(2)};
    return vectorized<float, float, float, float>(
        form.out(),
        form.is("add", "sub") ? std::array{given[1], one, given[0]} : std::array{given[0], given[1], form.in(3)},
        [=](float a, float b, float c) { return canonical(flush(std::fma(flush(a), flush(b), flush(c)))); });
}

template <class T> Action functionOfOne(Form& form, Flush flush) {
    const auto of = [&](auto function) {
        return vectorized<T, T>(form.out(), {form.in(1)},
                                [=](T a) { return canonical(flush(static_cast<T>(function(flush(a))))); });
    };
    if (form.is("abs")) return of([](T a) { return std::abs(a); });
    if (form.is("neg")) return of([](T a) { return -a; });
    if (form.is("rcp")) return of([](T a) { return 1 / a; });
    if (form.is("sqrt")) return of([](T a) { return std::sqrt(a); });
    if constexpr (sizeof(T) == 4) {
        if (form.is("rsqrt")) return of([](double a) { return 1 / std::sqrt(a); });
        if (form.is("ex2")) return of([](double a) { return elementary::exp2(a); });
        if (form.is("lg2")) return of([](double a) { return elementary::log2(a); });
        if (form.is("tanh")) return of([](double a) { return elementary::tanh(a); });
        if (form.is("sin", "cos"))
            return of([ahead = form.is("cos") ? 0.5 : 0](double a) { return elementary::sineAhead(a, ahead); });
    }
    return nullptr;
}

template <class T> T roundedToWholeAs(T value, bool truncates) {
    const T truncated = std::trunc(value);
    const T rounded = std::nearbyint(value);
    return truncates ? truncated : rounded;
}

/// For a target of at most 32 bits.
template <class From> Action realToInteger(Slot target, Slot source, const Type& to, Flush flush, bool truncates) {
    const auto least = static_cast<double>(to.clamped(INT64_MIN));
    const auto most = static_cast<double>(to.clamped(INT64_MAX));
    const auto ofNan = static_cast<Mask>(sizeof(From) == 8 ? to.whole(Bits{1} << (to.bits - 1)) : 0);
    const Mask bias = to.isSigned() ? 0 : 1U << 31;
    return vectorized<Mask, From>(target, {source}, [=](From a) {
        const double whole = roundedToWholeAs(flush(a), truncates);
        const double raised = whole > least ? whole : least;
        const auto result = static_cast<Mask>(static_cast<std::int32_t>((raised < most ? raised : most) - bias)) + bias;
        return std::isnan(a) ? ofNan : result;
    });
}

template <class To> Action integerToReal(Slot target, Slot source, const Type& from) {
    if (from.bits < 32 || from == Type{Type::Kind::Signed, 32})
        return vectorized<To, Mask>(target, {source}, [extend = Extension<Mask>(from)](Mask a) {
            return static_cast<To>(static_cast<std::int32_t>(extend(a)));
        });
    if (from.bits == 32) return vectorized<To, Mask>(target, {source}, [](Mask a) { return static_cast<To>(a); });
    if (!from.isSigned()) return nullptr;
    return vectorized<To, std::int64_t>(target, {source}, [](std::int64_t a) { return static_cast<To>(a); });
}

Action betweenWidths(Slot target, Slot source, const Type& to, const Type& from, const RealModifiers& modifiers) {
    const Flush flush(modifiers.flushes);
    if (to == f64 && from == f32 && !modifiers.flushes)
        return vectorized<double, float>(target, {source}, [](float a) { return a; });
    if (to == f32 && from == f64)
        return roundedAs(modifiers.rounding, vectorized<float, double>(target, {source}, [=](double a) {
                             return canonical(flush(static_cast<float>(a)));
                         }));
    if (to == f32 && from == f16)
        return vectorized<float, Mask>(target, {source}, [](Mask a) { return canonical(widenedHalf(a)); });
    if (to == f16 && from == f32 && modifiers.rounding == Rounding::Nearest)
        return vectorized<Mask, float>(target, {source}, [=](float a) { return narrowedToHalf(flush(a)); });
    return nullptr;
}

} // namespace

Action quickArithmetic(Form& form, const RealModifiers& modifiers) {
    const Type type = form.type();
    if (modifiers.saturates || form.typeCount() > 1) return nullptr;
    if (type.element() == f16 && !modifiers.flushes && modifiers.rounding == Rounding::Nearest)
        return arithmeticOfHalves(form);
    if (type != f32 && (type != f64 || modifiers.flushes)) return nullptr;
    return roundedAs(modifiers.rounding, withRealType(type, [&]<class T>(T) {
                         if (!form.is("add", "sub", "mul", "div", "fma", "mad"))
                             return functionOfOne<T>(form, Flush(modifiers.flushes));
                         if (type == f32 && (modifiers.flushes || modifiers.isApproximate))
                             return flushingArithmetic(form, modifiers);
                         return plainArithmetic<T>(form);
                     }));
}

Action quickExtreme(Form& form, bool flushes) {
    if (form.type() != f32 && form.type() != f64) return nullptr;
    return withRealType(form.type(), [&]<class T>(T) {
        using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, Bits>;
        // The largest is the opposite of the least of the opposites, and -0 counts as less than +0.
        const Word sign = form.is("max") ? Word{1} << (8 * sizeof(T) - 1) : 0;
        return vectorized<T, Word, Word>(form.out(), {form.in(1), form.in(2)},
                                         [sign, flush = Flush(flushes)](Word x, Word y) {
                                             const T a = flush(std::bit_cast<T>(x ^ sign));
                                             const T b = flush(std::bit_cast<T>(y ^ sign));
                                             const T numberOfB = std::isnan(b) ? a : b;
                                             const auto least = std::bit_cast<Word>(a < numberOfB ? a : numberOfB) |
                                                                (a == b ? std::bit_cast<Word>(a) : 0);
                                             return canonical(std::bit_cast<T>(least ^ sign));
                                         });
    });
}

Action quickConversion(Form& form, const Type& to, const Type& from, const RealModifiers& modifiers,
                       std::optional<Rounding> toWhole) {
    const auto isWide = [](const Type& type) { return type == f32 || type == f64; };
    if (to.count > 1 || from.count > 1) return nullptr;
    const Slot target = form.out();
    const Slot source = form.in(1, from);
    if (target.bits != std::max(to.bits, 32) || source.bits != std::max(from.bits, 32)) return nullptr;
    const Flush flush(modifiers.flushes);
    const bool truncates = toWhole == Rounding::Zero;
    const Rounding wholeMode = truncates ? Rounding::Nearest : toWhole.value_or(Rounding::Nearest);
    if (!to.isReal()) {
        if (!isWide(from) || !toWhole || to.bits > 32) return nullptr;
        return roundedAs(wholeMode, withRealType(from, [&]<class T>(T) {
                             return realToInteger<T>(target, source, to, flush, truncates);
                         }));
    }
    if (to == f32 && from == f32 && modifiers.saturates && !toWhole)
        return vectorized<float, float>(target, {source},
                                        [=](float a) { return flush(a) > 0 ? std::min(a, 1.0F) : 0; });
    if (modifiers.saturates) return nullptr;
    if (to == from && isWide(to) && toWhole)
        return roundedAs(wholeMode, withRealType(to, [&]<class T>(T) {
                             return vectorized<T, T>(
                                 target, {source}, [=](T a) { return settled(roundedToWholeAs(flush(a), truncates)); });
                         }));
    if (from.isReal()) return toWhole ? nullptr : betweenWidths(target, source, to, from, modifiers);
    if (!isWide(to) || modifiers.rounding != Rounding::Nearest) return nullptr;
    return withRealType(to, [&]<class T>(T) { return integerToReal<T>(target, source, from); });
}

} // namespace gg::sim
