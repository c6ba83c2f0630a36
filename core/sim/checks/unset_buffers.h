#pragma once

#include "core/sim/memory.h"

#include <list>

namespace gg::sim {

/// Checks a single launch's buffers that nothing has set, as the runtime does for a program's allocations.
class UnsetBuffers {
public:
    UnsetBuffers(GlobalMemory& memory, std::span<const TracedBuffer> buffers);
    ~UnsetBuffers() { memory_.check(nullptr); }
    UnsetBuffers(const UnsetBuffers&) = delete;
    UnsetBuffers& operator=(const UnsetBuffers&) = delete;

    /// Adds to the report's hazards what the launch has used of those buffers, or has left unset in them.
    void addFindings(CheckReport& report, const Shape& shape) const;

    LaunchChecks checks;

private:
    const std::string& nameOf(const char* buffer) const { return memory_.regionAt(std::bit_cast<Bits>(buffer))->name; }

    GlobalMemory& memory_;
    std::span<const TracedBuffer> buffers_;
    std::list<ByteRanges> unset_;
};

} // namespace gg::sim
