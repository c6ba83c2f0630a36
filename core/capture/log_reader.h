#pragma once

#include "core/base/descriptor.h"
#include "core/run/kernel_cache.h"

namespace gg {

/// Adds what a program's runtime has logged to its trace. The cache gets the PTX that ran. Throws Refusal.
void readLog(const Descriptor& log, Trace& trace, KernelCache& kernels);

} // namespace gg
