#pragma once

#include "core/ptx/module.h"

namespace gg::ptx {

/// For each parameter, whether the kernel may write through it. An answer of false is certain, but true may be too
/// cautious.
std::vector<bool> parametersWrittenThrough(const Function& entry);

} // namespace gg::ptx
