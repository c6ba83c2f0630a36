#pragma once

#include "core/machine/machine_code.h"

namespace gg {

/// Reads what `nvdisasm -c -gp` prints for a cubin that was made of one entry of `ptx`. Throws Refusal.
MachineCode readMachineCode(std::string_view printed, std::string_view ptx, const std::string& entry);

} // namespace gg
