#pragma once

#include "core/ptx/module.h"

namespace gg {

/// Makes an entry call the function in `library`, which is kernels/detail_probe.cu, before each of its sites. The entry
/// gets one more parameter: the address of the probe's state.
ptx::Module withDetailProbes(ptx::Module module, const std::string& entry, const ptx::Module& library,
                             int maxRegisters);

} // namespace gg
