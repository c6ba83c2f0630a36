#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

namespace gg {

template <std::integral T> constexpr T ceilDiv(T value, T divisor) { return (value + divisor - 1) / divisor; }
template <std::integral T> constexpr T roundUp(T value, T unit) { return ceilDiv(value, unit) * unit; }

/// The upper of the two middle values when the count is even. `values` must not be empty.
template <class T> T median(std::vector<T> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

} // namespace gg
