#pragma once

#include "core/launch/arguments.h"
#include "core/launch/shape.h"

/// A kernel's code does not say how long a matrix's rows are, so that is worked out from the launch.
namespace gg {

/// The one length that a buffer's shape gives, or else those of the launch's numbers that could be the length.
std::vector<std::int64_t> possibleWidths(const Contents& buffer, const std::vector<BoundArgument>& arguments,
                                         const Shape& shape);

/// The width that gathers a block's elements, which are sorted, into the smallest rectangle.
std::optional<std::int64_t> likeliestWidth(const std::vector<std::int64_t>& widths,
                                           const std::vector<std::int64_t>& touched);

} // namespace gg
