#pragma once

#include "core/sim/warp.h"

namespace gg::sim {

/// A function that the driver provides to kernels. An argument of more than eight bytes comes in pieces.
using LibraryFunction = Bits (*)(Warp& warp, int lane, const std::vector<Bits>& arguments);

/// Null if the simulator lacks it.
LibraryFunction libraryFunction(std::string_view name);

} // namespace gg::sim
