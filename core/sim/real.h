#pragma once

#include "core/base/lanes.h"

#include <optional>
#include <string_view>

namespace gg::sim {

/// A PTX type. A packed one, such as .f16x2, has two elements of `bits` each.
struct Type {
    enum class Kind { Untyped, Unsigned, Signed, Real, Predicate };
    Kind kind = Kind::Untyped;
    int bits = 32;
    int fractionBits = 0; ///< Of a real type
    int count = 1;
    int unusedBits = 0; ///< At the low end of the fraction

    static std::optional<Type> named(std::string_view modifier);
    bool isReal() const { return kind == Kind::Real; }
    bool isSigned() const { return kind == Kind::Signed; }
    /// The fp8 type .e4m3 gives its largest exponent to ordinary numbers too.
    bool hasInfinity() const { return bits != 8 || fractionBits != 3; }
    /// One element of a packed type.
    Type element() const { return {kind, bits, fractionBits, 1, unusedBits}; }
    int width() const { return bits * count; }
    /// An integer's value, extended as its sign asks.
    __int128_t whole(Bits value) const {
        return isSigned() ? __int128_t{signExtended(value, bits)} : __int128_t{lowBits(value, bits)};
    }
    __int128_t clamped(__int128_t value) const;
    bool operator==(const Type&) const = default;
};

constexpr Type b16{Type::Kind::Untyped, 16}, b32{Type::Kind::Untyped, 32}, b64{Type::Kind::Untyped, 64};
constexpr Type u32{Type::Kind::Unsigned, 32}, u64{Type::Kind::Unsigned, 64}, pred{Type::Kind::Predicate, 1};
constexpr Type f32{Type::Kind::Real, 32, 23}, f64{Type::Kind::Real, 64, 52};

constexpr Type e4m3{Type::Kind::Real, 8, 3}, e5m2{Type::Kind::Real, 8, 2};
constexpr Type b128{Type::Kind::Untyped, 64, 0, 2};

enum class Rounding { Nearest, Zero, Down, Up };

/// Holds every PTX number exactly, 64-bit integers included.
using Real = long double;

Real realOf(Bits bits, const Type& type, bool flushesSubnormals = false);
/// A NaN becomes the GPU's canonical one, and so does what is too large for a type without infinity.
Bits bitsOf(Real value, const Type& type, Rounding rounding = Rounding::Nearest, bool flushesSubnormals = false);
Real largestOf(const Type& type);
Real roundedToWhole(Real value, Rounding rounding);

} // namespace gg::sim
