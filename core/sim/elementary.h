#pragma once

#include "core/base/lanes.h"

#include <cmath>
#include <numbers>

/// The functions of a GPU's special function unit, without branches or tables, so that they can be vectorized. They
/// take floats and are right to about eleven digits, which is four more than a float holds.
namespace gg::sim::elementary {

/// Adding this rounds a double to a whole number, and leaves that in its low bits.
constexpr double shifter = 0x1.8p52;

template <std::size_t Terms> double polynomial(const std::array<double, Terms>& coefficients, double x) {
    double sum = coefficients.back();
#pragma GCC unroll 16
    for (std::size_t k = 2; k <= Terms; ++k) sum = std::fma(sum, x, coefficients[Terms - k]);
    return sum;
}

template <std::size_t Terms> constexpr std::array<double, Terms> seriesOf(double first, auto nextOf) {
    std::array<double, Terms> terms{first};
    for (std::size_t k = 1; k < Terms; ++k) terms[k] = nextOf(terms[k - 1], static_cast<double>(k));
    return terms;
}

/// A NaN stays one.
inline double within(double x, double bound) {
    const double capped = x > bound ? bound : x;
    return capped < -bound ? -bound : capped;
}

inline double exp2(double x) {
    static constexpr auto series = seriesOf<10>(1, [](double last, double k) { return last * std::numbers::ln2 / k; });
    x = within(x, 200);
    const double shifted = x + shifter;
    return polynomial(series, x - (shifted - shifter)) *
           std::bit_cast<double>((std::bit_cast<Bits>(shifted) + 1023) << 52);
}

inline double log2(double x) {
    static constexpr auto series =
        seriesOf<7>(2 * std::numbers::log2e, [](double last, double k) { return last * (2 * k - 1) / (2 * k + 1); });
    // The exponent that leaves a factor between the square roots of a half and of two
    const Bits exponent = std::bit_cast<Bits>(x * std::numbers::sqrt2) >> 52;
    const auto factor = std::bit_cast<double>(std::bit_cast<Bits>(x) - ((exponent - 1023) << 52));
    const double ratio = (factor - 1) / (factor + 1);
    const double whole = std::bit_cast<double>(std::bit_cast<Bits>(shifter) + exponent) - (shifter + 1023);
    const double result = std::fma(ratio, polynomial(series, ratio * ratio), whole);
    const double ofOthers = x == 0 ? -HUGE_VAL : std::sqrt(x);
    return x > 0 ? (x < HUGE_VAL ? result : x) : ofOthers;
}

/// The sine of x plus so many half turns.
inline double sineAhead(double x, double halfTurns) {
    static constexpr auto series = seriesOf<8>(1, [](double last, double k) { return -last / (2 * k * (2 * k + 1)); });
    constexpr double restOfPi = 0x1.1a62633145c07p-53;
    const double shifted = x * std::numbers::inv_pi + halfTurns + shifter;
    const double taken = shifted - shifter - halfTurns;
    const double rest = within(std::fma(-taken, restOfPi, std::fma(-taken, std::numbers::pi, x)), 1.6);
    const double sine = rest * polynomial(series, rest * rest);
    return std::bit_cast<double>(std::bit_cast<Bits>(sine) ^ std::bit_cast<Bits>(shifted) << 63);
}

inline double tanh(double x) {
    const double power = exp2(2 * std::numbers::log2e * x);
    const double quotient = (power - 1) / (power + 1);
    return std::abs(x) < 0x1p-14 ? x : quotient;
}

} // namespace gg::sim::elementary
