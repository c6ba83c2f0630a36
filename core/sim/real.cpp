#include "core/sim/real.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace gg::sim {

std::optional<Type> Type::named(std::string_view modifier) {
    static const auto types = [] {
        std::map<std::string, Type, std::less<>> all{{".pred", pred},
                                                     {".f32", f32},
                                                     {".tf32", {Kind::Real, 32, 23, 1, 13}},
                                                     {".f64", f64},
                                                     {".f16", {Kind::Real, 16, 10}},
                                                     {".bf16", {Kind::Real, 16, 7}},
                                                     {".f16x2", {Kind::Real, 16, 10, 2}},
                                                     {".bf16x2", {Kind::Real, 16, 7, 2}},
                                                     {".f32x2", {Kind::Real, 32, 23, 2}},
                                                     {".e4m3", e4m3},
                                                     {".e5m2", e5m2},
                                                     {".e4m3x2", {Kind::Real, 8, 3, 2}},
                                                     {".e5m2x2", {Kind::Real, 8, 2, 2}},
                                                     {".s16x2", {Kind::Signed, 16, 0, 2}},
                                                     {".u16x2", {Kind::Unsigned, 16, 0, 2}},
                                                     {".b128", b128}};
        for (const int size : {8, 16, 32, 64})
            for (const auto& [prefix, of] :
                 {std::pair{".b", Kind::Untyped}, {".u", Kind::Unsigned}, {".s", Kind::Signed}})
                all[prefix + std::to_string(size)] = {of, size};
        return all;
    }();
    const auto found = types.find(modifier);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

__int128_t Type::clamped(__int128_t value) const {
    const __int128_t span = __int128_t{1} << (isSigned() ? bits - 1 : bits);
    return std::clamp(value, isSigned() ? -span : 0, span - 1);
}

Real realOf(Bits bits, const Type& type, bool flushesSubnormals) {
    if (type.bits == 64) return std::bit_cast<double>(bits);
    if (type.bits == 32 && !flushesSubnormals) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const int exponentBits = type.bits - 1 - type.fractionBits;
    const auto exponent = static_cast<int>(lowBits(bits >> type.fractionBits, exponentBits));
    const Bits fraction = lowBits(bits, type.fractionBits);
    const int bias = (1 << (exponentBits - 1)) - 1;
    Real magnitude = fraction == 0 ? INFINITY : NAN;
    if (exponent == 0)
        magnitude = flushesSubnormals ? 0 : std::ldexp(static_cast<double>(fraction), 1 - bias - type.fractionBits);
    else if (exponent <= 2 * bias || (!type.hasInfinity() && fraction != 7))
        magnitude = std::ldexp(static_cast<double>(fraction | Bits{1} << type.fractionBits),
                               exponent - bias - type.fractionBits);
    return (bits >> (type.bits - 1) & 1) != 0 ? -magnitude : magnitude;
}

Real largestOf(const Type& type) {
    const Bits allButSign = lowBits(~Bits{0}, type.bits - 1);
    const Bits beyond = type.hasInfinity() ? allButSign >> type.fractionBits << type.fractionBits : allButSign;
    return realOf(beyond - (Bits{1} << type.unusedBits), type);
}

Real roundedToWhole(Real value, Rounding rounding) {
    switch (rounding) {
    case Rounding::Zero: return std::trunc(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Up: return std::ceil(value);
    default: return std::rint(value);
    }
}

Bits bitsOf(Real value, const Type& type, Rounding rounding, bool flushesSubnormals) {
    if (std::isnan(value)) return type.bits == 64 ? 0xfff8'0000'0000'0000 : lowBits(~Bits{0}, type.bits - 1);
    if (rounding == Rounding::Nearest && type.bits == 64) return std::bit_cast<Bits>(static_cast<double>(value));
    if (rounding == Rounding::Nearest && type.bits == 32 && !flushesSubnormals)
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    const int bias = (1 << (type.bits - 2 - type.fractionBits)) - 1;
    const Bits sign = std::signbit(value) ? Bits{1} << (type.bits - 1) : 0;
    const Bits infinity = type.hasInfinity() ? static_cast<Bits>(2 * bias + 1) << type.fractionBits : 0x7f;
    const int mostExponent = type.hasInfinity() ? bias : bias + 1;
    if (std::isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity);

    // In units of the last place. A carry out of the fraction then runs into the exponent, as it should.
    const int exponent = std::clamp(std::ilogb(value), 1 - bias, mostExponent + 1);
    const Real units = std::abs(roundedToWhole(std::ldexp(value, type.fractionBits - exponent), rounding));
    const Bits magnitude = exponent > mostExponent ? infinity
                                                   : (static_cast<Bits>(exponent + bias - 1) << type.fractionBits) +
                                                         static_cast<Bits>(units);
    if (magnitude >= infinity) {
        const bool towardsZero = rounding == Rounding::Zero || rounding == (value > 0 ? Rounding::Down : Rounding::Up);
        return sign | (towardsZero ? infinity - 1 : infinity);
    }
    return sign | (flushesSubnormals && magnitude >> type.fractionBits == 0 ? 0 : magnitude);
}

} // namespace gg::sim
