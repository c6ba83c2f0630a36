#pragma once

#include "core/ptx/module.h"
#include "core/toolkit/assembler.h"

namespace gg {

struct ProbeOptions {
    int dimensions = 3;          ///< How many axes its launches will use. Fewer axes need less index arithmetic.
    bool countsCycles = false;   ///< Adds %clock64 to each stamp
    int maxRegisters = 0;        ///< Caps the registers a thread, if not 0
    bool fillsRegisters = false; ///< Makes the kernel take all of maxRegisters
};

/// Makes each of the entries record its blocks, and appends two parameters: the address of the slots, and the slots per
/// block.
///
/// Each block has one slot for its start and one for each warp's exit. A slot is a stamp (see stamps.h), followed
/// by the cycle count in the variant that has it. The probes hold no register across the kernel's own code, use no
/// shared memory, and never make one thread wait for another.
ptx::Module withProbes(ptx::Module module, const std::map<std::string, ProbeOptions>& entries);

/// Assembles the entries of `plain` with probes that leave their occupancy as it is.
Assembled assembleProbed(const ptx::Module& module, const Assembled& plain, const DeviceInfo& device,
                         const ProbeOptions& options);

} // namespace gg
