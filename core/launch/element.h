#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gg {

/// The type of a buffer's elements or of a scalar argument.
enum class Element : std::uint8_t { I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64 };

std::string_view nameOf(Element element);
std::optional<Element> elementNamed(std::string_view name);
std::int64_t sizeOf(Element element);
constexpr bool isReal(Element element) { return element >= Element::F16; }

/// The upper half of a float.
class BFloat16 {
public:
    BFloat16() = default;
    explicit BFloat16(double value) {
        const auto wide = std::bit_cast<std::uint32_t>(static_cast<float>(value));
        const std::uint32_t toNearestEven = 0x7fff + (wide >> 16 & 1);
        bits_ = std::isnan(value) ? 0x7fff : static_cast<std::uint16_t>((wide + toNearestEven) >> 16);
    }
    explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits_} << 16); }

private:
    std::uint16_t bits_;
};

/// Calls `visit` with a zero of the C++ type that stands for `element`.
decltype(auto) withType(Element element, const auto& visit) {
    switch (element) {
    case Element::I8: return visit(std::int8_t{});
    case Element::U8: return visit(std::uint8_t{});
    case Element::I16: return visit(std::int16_t{});
    case Element::U16: return visit(std::uint16_t{});
    case Element::I32: return visit(std::int32_t{});
    case Element::U32: return visit(std::uint32_t{});
    case Element::I64: return visit(std::int64_t{});
    case Element::U64: return visit(std::uint64_t{});
    case Element::F16: return visit(_Float16{});
    case Element::BF16: return visit(BFloat16{});
    case Element::F32: return visit(float{});
    default: return visit(double{});
    }
}

} // namespace gg
