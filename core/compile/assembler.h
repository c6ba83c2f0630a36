#pragma once

#include "core/device/device_info.h"

namespace gg {

struct Assembled {
    std::string cubin;
    KernelResources resources; ///< All but constantBytes, which ptxas does not report for each kernel
};

/// Assembles one entry of a module with ptxas. Throws a Refusal that holds the assembler's messages.
Assembled assemble(std::string_view ptx, const std::string& entry, int architecture);

} // namespace gg
