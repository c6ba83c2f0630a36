#pragma once

#include "core/device/device_info.h"

#include <map>

namespace gg {

struct Assembled {
    std::string cubin;
    std::map<std::string, KernelResources>
        resources; ///< For each entry. `constantBytes` is not set, since ptxas does not report it for each.
};

/// Assembles one entry of a module with ptxas, or all if none is named. Throws a Refusal that holds the assembler's
/// messages.
Assembled assemble(std::string_view ptx, const std::string& entry, int architecture);

} // namespace gg
