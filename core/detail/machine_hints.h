#pragma once

#include "core/base/fields.h"

namespace gg {

/// What ptxas has made of one PTX instruction, as far as the simulator's model of time depends on it.
struct MachineHint {
    int instruction = 0; ///< In the listing
    /// For an access to shared memory: the width of its machine instruction, or 0 if it was merged into another's.
    int bytes = -1;
    /// The registers that are reloaded and spilled each time that it runs.
    float spillLoads = 0, spillStores = 0;
    GG_FIELDS(instruction, bytes, spillLoads, spillStores)

    bool operator==(const MachineHint&) const = default;
};

} // namespace gg
