#pragma once

#include "core/base/fields.h"
#include "core/launch/element.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace gg {

/// A buffer's contents, as a recipe where possible: that is small to send and quick to compare with the last run's.
struct Contents {
    Element element = Element::F32;
    std::int64_t count = 0;
    std::string fill;       ///< An expression in `i` alone, "random", or empty when `data` holds the elements
    std::uint64_t seed = 0; ///< For "random"
    std::string data;
    std::vector<std::int64_t> shape; ///< In C order; empty unless it has several axes
    bool isPicture = false;          ///< If so, the shape is its height, its width and its channels.
    GG_FIELDS(element, count, fill, seed, data, shape, isPicture)

    std::int64_t bytes() const { return count * sizeOf(element); }
    /// `target` has room for bytes() and is aligned for the element type.
    void writeTo(std::span<char> target) const;
    std::string allBytes() const;
    bool operator==(const Contents&) const = default;
};

/// How a buffer after a launch compares with what a lesson expects.
struct Verdict {
    std::string buffer;
    std::int64_t elements = 0;
    std::int64_t wrong = 0;
    std::int64_t firstWrong = 0;
    std::string got, expected; ///< The values at firstWrong
    GG_FIELDS(buffer, elements, wrong, firstWrong, got, expected)

    bool operator==(const Verdict&) const = default;
};

/// Real elements may differ by `tolerance` times the larger of 1 and the expected magnitude.
Verdict compareElements(Element element, std::span<const char> got, std::span<const char> expected, double tolerance,
                        const std::function<void(std::int64_t)>& onWrong = {});

} // namespace gg
