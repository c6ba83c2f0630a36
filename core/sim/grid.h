#pragma once

#include "core/device/device.h"
#include "core/sim/program.h"
#include "core/sim/traffic.h"

namespace gg::sim {

struct Execution {
    std::vector<BlockCost> costs; ///< In linear order
    Shape shape;
    std::int64_t instructions = 0;
    Footprint footprint;
    std::int64_t hottestAtomics = 0; ///< The most atomics on any one line
    std::optional<Detail> detail;
    CheckReport checked;
};

/// Runs the blocks, on all cores if they keep to their own data. The outcome is always that of one thread running them
/// in a fixed order. What they print is appended to `printed` in block order, also when this throws KernelFault.
Execution execute(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                  const RecordOptions& options, const RecordHooks& hooks, const LaunchChecks* checks,
                  std::string& printed);

class LaunchTracer;

/// Runs the blocks in that same order, from the tracer's first. Throws KernelFault, and whatever the tracer throws.
void executeTraced(const Program& program, GlobalMemory& memory, std::int64_t residentBlocks,
                   const RecordOptions& options, const RecordHooks& hooks, LaunchTracer& tracer);

} // namespace gg::sim
