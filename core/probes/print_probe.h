#pragma once

#include "core/ptx/module.h"

namespace gg {

/// The variable in which a probed module counts its calls of printf.
constexpr const char* printCounter = "gg_prints";

/// Adds that variable, if the module prints. A GPU drops lines in silence, and only the count can tell that it did.
void countPrints(ptx::Module& module);

} // namespace gg
