#include "core/launch/element.h"

#include <algorithm>
#include <array>

namespace gg {
namespace {

constexpr auto elementNames = std::to_array<std::string_view>(
    {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "bf16", "f32", "f64"});

} // namespace

std::string_view nameOf(Element element) { return elementNames.at(static_cast<std::size_t>(element)); }

std::optional<Element> elementNamed(std::string_view name) {
    const auto* found = std::ranges::find(elementNames, name);
    if (found == elementNames.end()) return std::nullopt;
    return static_cast<Element>(found - elementNames.begin());
}

std::int64_t sizeOf(Element element) {
    return withType(element, [](auto zero) { return std::int64_t{sizeof zero}; });
}

} // namespace gg
