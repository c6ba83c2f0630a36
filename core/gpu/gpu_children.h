#pragma once

#include "core/device/streams.h"
#include "core/gpu/recorder.h"

namespace gg {

/// The arena in which one module's kernels record the grids that they launch. See core/probes/child_probes.h.
class GpuChildren {
public:
    /// `variable` is where the module wants the arena's address.
    GpuChildren(std::span<char> variable, std::vector<std::string> entries);

    /// A grid that the host has launched, and the slots that it was given. A graph gives the same ones again and again.
    struct Ancestor {
        std::uint64_t slots = 0;
        std::int64_t startNs = 0, number = 0;
    };
    /// Adds the grids since the last call. The device must be idle.
    void read(const std::vector<Ancestor>& ancestors, const std::function<Timing(Slots)>& timingOf, bool countsCycles,
              Collected& collected) const;

private:
    void clear(std::size_t slotBytes) const;

    Memory arena_;
    std::vector<std::string> entries_;
};

} // namespace gg
