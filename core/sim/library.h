#pragma once

#include "core/sim/warp.h"

namespace gg::sim {

/// A function that the driver provides to kernels.
using LibraryFunction = Bits (*)(Warp& warp, int lane, const std::vector<Bits>& arguments);

/// Null if the simulator lacks it.
LibraryFunction libraryFunction(std::string_view name);

} // namespace gg::sim
