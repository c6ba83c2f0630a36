#pragma once

#include "core/run/runner.h"

namespace gg {

/// Runs kernels/microbenchmarks.cu on a GPU, as ordinary launches. Throws Refusal for a preset.
Measurements runMicrobenchmarks(Runner& runner, const DeviceInfo& gpu, const std::stop_token& stop);

} // namespace gg
