#pragma once

#include "core/ptx/module.h"

namespace gg {

/// kernels/detail_probe.cu, which is compiled once for each architecture.
ptx::Module detailProbeLibrary(int architecture);

} // namespace gg
