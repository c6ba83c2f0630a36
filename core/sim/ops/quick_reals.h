#pragma once

#include "core/sim/form.h"

#include <cmath>
#include <limits>

/// The forms of arithmetic and of conversions that kernels spend their time in, vectorized. Each gives what the general
/// way, lane by lane, would. A function here returns nothing for a form that it has no quick way for.
namespace gg::sim {

/// A GPU gives one NaN for every float operation.
template <class T> T canonical(T value) {
    constexpr auto only =
        sizeof(T) == 4 ? T(std::bit_cast<float>(0x7fffffff)) : T(std::bit_cast<double>(0xfff8ULL << 48));
    return value != value ? only : value; // NOLINT(misc-redundant-expression)
}

/// What .ftz does to a float, if it is given.
class Flush {
public:
    explicit Flush(bool flushes) : least_(flushes ? std::numeric_limits<float>::min() : 0) {}
    float operator()(float value) const { return std::abs(value) < least_ ? std::copysign(0.0F, value) : value; }
    double operator()(double value) const { return value; }

private:
    float least_;
};

struct RealModifiers {
    Rounding rounding = Rounding::Nearest;
    bool flushes = false, saturates = false, isApproximate = false;
};

Action quickArithmetic(Form& form, const RealModifiers& modifiers);
/// For min or max of two sources.
Action quickExtreme(Form& form, bool flushes);
/// `toWhole` is how the value is rounded to a whole number, if it is.
Action quickConversion(Form& form, const Type& to, const Type& from, const RealModifiers& modifiers,
                       std::optional<Rounding> toWhole);

} // namespace gg::sim
