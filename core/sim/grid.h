#pragma once

#include "core/device/device.h"
#include "core/sim/memory_uses.h"
#include "core/sim/program.h"
#include "core/sim/traffic.h"

namespace gg::sim {

struct Execution {
    std::vector<BlockCost> costs; ///< In linear order
    Shape shape;
    std::int64_t instructions = 0;
    Footprint footprint;
    std::vector<UsedPage> mappedPages;
    std::optional<Detail> detail;
    CheckReport checked;
    std::vector<CheckedUse> uses; ///< What it has done to global memory, if that was asked for
    std::set<Bits> readUnlisted;  ///< The regions of which it may have read more, as through a texture
};

/// What a launch runs under, beside its program and its memory.
struct Conditions {
    std::int64_t residentBlocks = 0;
    RecordOptions options;
    RecordHooks hooks;
    const LaunchChecks* checks = nullptr; ///< With its history, if hazards are checked
    /// If set, the launch leaves in it what it has overwritten, and tells its uses.
    Undo* undo = nullptr;
};

/// Runs the blocks, on all cores if they keep to their own data. The outcome is always that of one thread running them
/// in a fixed order. What they print is appended to `printed` in block order, also when this throws KernelFault.
Execution execute(const Program& program, GlobalMemory& memory, const Conditions& conditions, std::string& printed);

class LaunchTracer;

/// Runs the blocks in that same order, from the tracer's first. Throws KernelFault, and whatever the tracer throws.
void executeTraced(const Program& program, GlobalMemory& memory, const Conditions& conditions, LaunchTracer& tracer);

} // namespace gg::sim
