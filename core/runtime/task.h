#pragma once

#include "core/runtime/library_work.h"
#include "core/runtime/modules.h"

namespace gg::runtime {

struct CopyTask {
    Transfer transfer;
    std::string buffer; ///< The name of its end on the device
};

struct LaunchTask {
    const void* handle = nullptr; ///< As the program knows the kernel
    const Function* kernel = nullptr;
    KernelCall call;
};

/// Work for the device that has passed CUDA's checks. It is queued at once, or kept in a graph.
using Task = std::variant<CopyTask, LaunchTask, LibraryWork>;

} // namespace gg::runtime
