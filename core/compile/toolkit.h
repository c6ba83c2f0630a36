#pragma once

#include "core/base/files.h"

namespace gg {

/// A file of the CUDA toolkit that Gridglass was built with, such as "bin/ptxas".
inline Path toolkitPath(const Path& relative) { return Path(GRIDGLASS_CUDA_ROOT) / relative; }

} // namespace gg
