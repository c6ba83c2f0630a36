#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <vector>

namespace gg {

template <std::integral T> constexpr T ceilDiv(T value, T divisor) { return (value + divisor - 1) / divisor; }
template <std::integral T> constexpr T roundUp(T value, T unit) { return ceilDiv(value, unit) * unit; }

/// Gives 0 if `whole` is 0.
constexpr double ratioOf(std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The upper of the two middle values when the count is even. `values` must not be empty.
template <class T> T median(std::vector<T> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

} // namespace gg
