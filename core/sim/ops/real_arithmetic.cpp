// Floating-point arithmetic.
#include "core/sim/actions.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace gg::sim {
namespace {

/// A GPU gives one NaN for every float operation.
template <class T> T canonical(T value) {
    if constexpr (sizeof(T) == 4)
        return value != value ? std::bit_cast<float>(0x7fffffff) : value; // NOLINT(misc-redundant-expression)
    else
        return value;
}

Action plainArithmetic(Form& form) {
    return withRealType(form.type(), [&]<class T>(T) -> Action {
        const auto binary = [&](auto function) {
            return vectorized<T, T, T>(form.out(), {form.in(1), form.in(2)},
                                       [=](T a, T b) { return canonical<T>(function(a, b)); });
        };
        if (form.is("add")) return binary(std::plus());
        if (form.is("sub")) return binary(std::minus());
        if (form.is("mul")) return binary(std::multiplies());
        if (form.is("div")) return binary(std::divides());
        return vectorized<T, T, T, T>(form.out(), {form.in(1), form.in(2), form.in(3)},
                                      [](T a, T b, T c) { return canonical(std::fma(a, b, c)); });
    });
}

using RealFunction = Real (*)(Real, Real, Real);

/// Rounds towards zero and then sets the last bit if anything was lost. Rounding that once more, to any narrower
/// type and in any mode, gives what rounding the exact result would.
Real roundedToOdd(RealFunction function, Real a, Real b, Real c, Rounding rounding) {
    std::fesetround(rounding == Rounding::Down ? FE_DOWNWARD : FE_TONEAREST); // This decides the sign of an exact zero.
    std::feclearexcept(FE_INEXACT);
    Real result = function(a, b, c);
    if (std::fetestexcept(FE_INEXACT) != 0) {
        std::fesetround(FE_TOWARDZERO);
        result = function(a, b, c);
        *reinterpret_cast<unsigned char*>(&result) |= 1;
    }
    std::fesetround(FE_TONEAREST);
    return result;
}

template <bool Largest> Real extreme(Real a, Real b, Real) {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
    return (a == b ? std::signbit(b) : a > b) == Largest ? a : b; // -0 counts as less than +0.
}

struct RealOperation {
    RealFunction function;
    bool isRounded = false; ///< As IEEE 754 demands; the others are exact or approximate
    float issue = 1, latency = 5;
};

const std::map<std::string, RealOperation>& realOperations() {
    constexpr RealFunction fused = [](Real a, Real b, Real c) { return std::fma(a, b, c); };
    constexpr float special = 8; // The special function unit takes four lanes a cycle.
    static const std::map<std::string, RealOperation> operations{
        {"add", {[](Real a, Real b, Real) { return a + b; }, true}},
        {"sub", {[](Real a, Real b, Real) { return a - b; }, true}},
        {"mul", {[](Real a, Real b, Real) { return a * b; }, true}},
        {"fma", {fused, true}},
        {"mad", {fused, true}},
        {"div", {[](Real a, Real b, Real) { return a / b; }, true, 10, 50}},
        {"rcp", {[](Real a, Real, Real) { return 1 / a; }, true, special, 40}},
        {"sqrt", {[](Real a, Real, Real) { return std::sqrt(a); }, true, special, 45}},
        {"rsqrt", {[](Real a, Real, Real) { return 1 / std::sqrt(a); }, false, special, 20}},
        {"sin", {[](Real a, Real, Real) -> Real { return std::sin(static_cast<double>(a)); }, false, special, 25}},
        {"cos", {[](Real a, Real, Real) -> Real { return std::cos(static_cast<double>(a)); }, false, special, 25}},
        {"lg2", {[](Real a, Real, Real) -> Real { return std::log2(static_cast<double>(a)); }, false, special, 20}},
        {"ex2", {[](Real a, Real, Real) -> Real { return std::exp2(static_cast<double>(a)); }, false, special, 20}},
        {"tanh", {[](Real a, Real, Real) -> Real { return std::tanh(static_cast<double>(a)); }, false, special, 20}},
        {"abs", {[](Real a, Real, Real) { return std::abs(a); }, false, 0.25, 0}},
        {"neg", {[](Real a, Real, Real) { return -a; }, false, 0.25, 0}},
        {"min", {extreme<false>}},
        {"max", {extreme<true>}}};
    return operations;
}

} // namespace

Action decodeReal(Form& form) {
    if (form.is("copysign"))
        return laneByLane(form, [sign = Bits{1} << (form.type().bits - 1)](const Operands& x) {
            return (x[0] & sign) | (x[1] & ~sign);
        });
    const auto found = realOperations().find(form.instruction.opcode);
    if (found == realOperations().end() || !form.type().isReal()) return nullptr;
    const RealOperation operation = found->second;
    const Type type = form.type();
    const Rounding rounding = form.takeRounding().value_or(Rounding::Nearest);
    const bool isApproximate = form.takeOneOf({".approx", ".full"}) >= 0;
    const bool flushes = form.take(".ftz");
    const bool saturates = form.take(".sat");
    const bool rectifies = form.take(".relu");
    const bool keepsNan = form.take(".NaN");
    // Data-centre GPUs do doubles at half the rate of floats, and the others at two lanes a cycle for a whole SM.
    const DeviceInfo& device = form.symbols.program.device;
    const float slowdown = type.bits < 64 ? 1 : device.minor == 0 && device.major <= 10 ? 2 : 64;
    form.costs(operation.issue * slowdown, operation.latency * std::min(slowdown, 10.0F));
    if (type.bits >= 32 && rounding == Rounding::Nearest && !flushes && !saturates &&
        form.is("add", "sub", "mul", "div", "fma", "mad"))
        return plainArithmetic(form);

    // Rounding twice to nearest does no harm when the first precision is over twice the second.
    const bool needsCare = operation.isRounded && !isApproximate &&
                           (rounding != Rounding::Nearest || type.bits == 64 || form.is("fma", "mad"));
    return laneByLane(form, [=](const Operands& x) {
        Bits packed = 0;
        for (int shift = 0; shift < type.width(); shift += type.bits) {
            const auto element = [&](int k) { return realOf(x[k] >> shift, type, flushes); };
            const Real a = element(0);
            const Real b = element(1);
            Real result = needsCare ? roundedToOdd(operation.function, a, b, element(2), rounding)
                                    : operation.function(a, b, element(2));
            if (keepsNan && (std::isnan(a) || std::isnan(b))) result = NAN;
            if (saturates) result = result > 0 ? std::min<Real>(result, 1) : 0;
            if (rectifies && result <= 0) result = 0;
            packed |= bitsOf(result, type, rounding, flushes) << shift;
        }
        return packed;
    });
}

} // namespace gg::sim
