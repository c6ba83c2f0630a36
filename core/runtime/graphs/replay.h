#pragma once

#include "core/runtime/runtime.h"

namespace gg::runtime {

/// Queues all of a graph's work on a stream. Throws Failure.
void replay(Runtime& runtime, Executable& executable, cudaStream_t stream);

} // namespace gg::runtime
