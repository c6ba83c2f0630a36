#pragma once

#include "core/detail/machine_hints.h"
#include "core/machine/outline.h"

namespace gg {

/// Whether the machine code could change a kernel's modelled time, so that the simulator should wait for it.
bool needsHints(const std::vector<Site>& sites, std::int64_t spillBytes);

std::vector<MachineHint> hintsOf(const MachineOutline& outline);

/// The width at which a site's access runs: 0 if ptxas has removed it or merged it into another.
int machineWidthOf(const MachineOutline& outline, int site);

} // namespace gg
