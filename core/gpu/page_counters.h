#pragma once

#include "core/device/program_records.h"

/// Hears from the driver which pages of managed memory it moves, through NVIDIA's profiling library CUPTI.
namespace gg::pageCounters {

/// Must come before the GPU's context is made. Returns false if CUPTI is not installed, or cannot count on this system.
bool start(int device);
/// The moves since the last call. `nowNs` is the present time on the clock that they are to be given by.
std::vector<PageMove> take(std::int64_t nowNs);

} // namespace gg::pageCounters
