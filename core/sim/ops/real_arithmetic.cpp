// Floating-point arithmetic.
#include "core/base/error.h"
#include "core/device/memory_model.h"
#include "core/sim/actions.h"
#include "core/sim/ops/quick_reals.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

namespace gg::sim {
namespace {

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

/// `instructions` counts those that ptxas writes for it, of which one may go to the special function unit. That takes
/// four lanes a cycle. Data-centre GPUs do doubles at half the rate of floats, and the others at two lanes a cycle for
/// a whole SM.
void noteRealCost(Form& form, const Type& type, float instructions, float latency, bool isSpecial = false) {
    const DeviceInfo& device = form.symbols.program.device;
    const auto ofFloats = static_cast<float>(model::floatInterval(device));
    const bool hasQuickDoubles = device.minor == 0 && device.major <= 10;
    const float interval = type.bits == 32 ? ofFloats : type.bits != 64 ? 1 : hasQuickDoubles ? 2 * ofFloats : 64;
    form.costs(instructions, latency * (type.bits != 64 ? 1.0F : hasQuickDoubles ? 2.0F : 10.0F));
    form.work = {.reals = interval * (instructions - (isSpecial ? 1.0F : 0.0F)), .special = isSpecial ? 8.0F : 0.0F};
}

/// min and max, of two sources or of three.
Action extreme(Form& form) {
    const Type type = form.type();
    const std::size_t sources = form.operandCount() == 4 ? 3 : 2;
    noteRealCost(form, type, 1, 5);
    if (type.bits != 64) form.work = logicWork;
    const bool flushes = form.take(".ftz");
    const bool keepsNan = form.take(".NaN");
    const bool dropsSigns = form.take(".abs");
    const bool multipliesSigns = form.take(".xorsign");
    if (sources == 2 && !keepsNan && !dropsSigns && !multipliesSigns)
        if (Action quick = quickExtreme(form, flushes)) return quick;
    return laneByLane(form, sources, [=, wantsLargest = form.is("max")](const Operands& x) {
        Bits packed = 0;
        for (int shift = 0; shift < type.width(); shift += type.bits) {
            Real best = NAN;
            bool sawNan = false;
            for (std::size_t k = 0; k < sources; ++k) {
                const Real written = realOf(x[k] >> shift, type, flushes);
                const Real value = dropsSigns ? std::abs(written) : written;
                const bool isLarger = value == best ? std::signbit(best) : value > best; // -0 counts as less than +0.
                if (std::isnan(value))
                    sawNan = true;
                else if (std::isnan(best) || isLarger == wantsLargest)
                    best = value;
            }
            if (keepsNan && sawNan) best = NAN;
            if (multipliesSigns && ((x[0] ^ x[1]) >> (shift + type.bits - 1) & 1) != 0) best = -best;
            packed |= bitsOf(best, type, Rounding::Nearest, flushes) << shift;
        }
        return packed;
    });
}

/// div.approx multiplies by the reciprocal, which for the largest divisors is too small for a float.
Real approximateQuotient(Real a, Real b, Real) { return std::abs(b) > 0x1p126 ? a * std::copysign(Real{0}, b) : a / b; }

struct RealOperation {
    std::size_t sources;
    RealFunction function;
    bool isRounded = false;              ///< As IEEE 754 demands; the others are exact or approximate
    float instructions = 1, latency = 5; ///< Of the exact form
    bool isSpecial = false;
};

const std::map<std::string, RealOperation>& realOperations() {
    constexpr RealFunction fused = [](Real a, Real b, Real c) { return std::fma(a, b, c); };
    static const std::map<std::string, RealOperation> operations{
        {"add", {2, [](Real a, Real b, Real) { return a + b; }, true}},
        {"sub", {2, [](Real a, Real b, Real) { return a - b; }, true}},
        {"mul", {2, [](Real a, Real b, Real) { return a * b; }, true}},
        {"fma", {3, fused, true}},
        {"mad", {3, fused, true}},
        {"div", {2, [](Real a, Real b, Real) { return a / b; }, true, 10, 50, true}},
        {"rcp", {1, [](Real a, Real, Real) { return 1 / a; }, true, 7, 40, true}},
        {"sqrt", {1, [](Real a, Real, Real) { return std::sqrt(a); }, true, 8, 45, true}},
        {"rsqrt", {1, [](Real a, Real, Real) { return 1 / std::sqrt(a); }, false, 1, 20, true}},
        {"sin", {1, [](Real a, Real, Real) -> Real { return std::sin(static_cast<double>(a)); }, false, 2, 25, true}},
        {"cos", {1, [](Real a, Real, Real) -> Real { return std::cos(static_cast<double>(a)); }, false, 2, 25, true}},
        {"lg2", {1, [](Real a, Real, Real) -> Real { return std::log2(static_cast<double>(a)); }, false, 1, 20, true}},
        {"ex2", {1, [](Real a, Real, Real) -> Real { return std::exp2(static_cast<double>(a)); }, false, 1, 20, true}},
        {"tanh", {1, [](Real a, Real, Real) -> Real { return std::tanh(static_cast<double>(a)); }, false, 1, 20, true}},
        {"abs", {1, [](Real a, Real, Real) { return std::abs(a); }, false, 0.25, 0}},
        {"neg", {1, [](Real a, Real, Real) { return -a; }, false, 0.25, 0}}};
    return operations;
}

} // namespace

Action decodeReal(Form& form) {
    if (!form.isOfReals()) return nullptr;
    if (form.is("min", "max")) return extreme(form);
    if (form.is("copysign"))
        return withUnsignedType(form.type(), [&]<class T>(T) {
            return vectorized<T, T, T>(
                form.out(), {form.in(1), form.in(2)},
                [sign = T{1} << (form.type().bits - 1)](T a, T b) { return (a & sign) | (b & ~sign); });
        });
    const auto found = realOperations().find(form.instruction.opcode);
    if (found == realOperations().end()) return nullptr;
    RealOperation operation = found->second;
    const Type type = form.type();
    const Rounding rounding = form.takeRounding().value_or(Rounding::Nearest);
    const bool isApproximate = form.take(".approx");
    const bool flushes = form.take(".ftz");
    const bool saturates = form.take(".sat");
    const bool rectifies = form.take(".relu");
    if (form.is("div") && isApproximate) operation.function = approximateQuotient;
    if (isApproximate || form.take(".full")) operation.isRounded = false;
    // Without .ftz, an approximate form scales subnormals before and after.
    const float instructions = !isApproximate ? operation.instructions
                                              : (form.is("div", "sin", "cos") ? 2.0F : 1.0F) +
                                                    (flushes || form.is("sin", "cos", "tanh") ? 0.0F : 3.0F);
    noteRealCost(form, type, instructions, operation.latency, operation.isSpecial);

    // In a form such as add.f32.f16, all sources but the last have the second type.
    const bool isMixed = form.is("add", "sub", "fma") && type == f32 && form.typeCount() == 2;
    if (isMixed && !(form.type(1).width() == 16 && form.type(1).isReal()))
        throw Refusal("the type {}", form.instruction.modifiers.back());
    if (Action quick = rectifies ? nullptr : quickArithmetic(form, {rounding, flushes, saturates, isApproximate}))
        return quick;
    std::array<Type, 3> types{type, type, type};
    if (isMixed) std::fill_n(types.begin(), operation.sources - 1, form.type(1));
    std::array<Slot, 4> sources;
    for (std::size_t k = 0; k < operation.sources; ++k) sources[k] = form.in(k + 1, types[k]);

    // Rounding twice to nearest does no harm when the first precision is over twice the second.
    const bool needsCare =
        operation.isRounded && (rounding != Rounding::Nearest || type.bits == 64 || form.is("fma", "mad"));
    return laneByLane(form.out(), sources, [=](const Operands& x) {
        Bits packed = 0;
        for (int shift = 0; shift < type.width(); shift += type.bits) {
            const auto element = [&](int k) { return realOf(x[k] >> shift, types[k], flushes); };
            Real result = needsCare ? roundedToOdd(operation.function, element(0), element(1), element(2), rounding)
                                    : operation.function(element(0), element(1), element(2));
            if (saturates) result = result > 0 ? std::min<Real>(result, 1) : 0;
            if (rectifies && result <= 0) result = 0;
            packed |= bitsOf(result, type, rounding, flushes) << shift;
        }
        return packed;
    });
}

} // namespace gg::sim
