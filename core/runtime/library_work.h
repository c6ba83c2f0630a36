#pragma once

#include "core/device/streams.h"

namespace gg::runtime {

/// Memory that a library's call uses.
struct Operand {
    const void* address = nullptr;
    std::size_t bytes = 0; ///< 0 if it is not known how much of the rest of its buffer
    bool reads = false, writes = false;
};

/// A call of one of NVIDIA's libraries. A graph may run it long after the call, so `run` must own its scalars.
struct LibraryWork {
    LibraryCall call;
    std::vector<Operand> operands;
    LibraryRun run;
};

} // namespace gg::runtime
