#pragma once

#include "core/ptx/module.h"

namespace gg {

/// Makes an entry call the function of kernels/detail_probe.cu before each of its sites. It
/// gets one more parameter: the address of the probe's state.
ptx::Module withDetailProbes(ptx::Module module, const std::string& entry, int architecture, int maxRegisters);

} // namespace gg
