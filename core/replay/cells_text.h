#pragma once

#include "core/replay/ancestry.h"

namespace gg::steps {

/// Rising cells in words, such as "a[8 to 15]; b[3, 19, 35, … 243]". An array with more than `mostRuns` runs of evenly
/// spaced elements is cut short, and its number of elements is given.
std::string cellsText(const Stage& stage, std::span<const Cell> cells, std::size_t mostRuns);

} // namespace gg::steps
