#pragma once

#include "core/trace/trace.h"

namespace gg {

/// One row for each block of the given launches.
std::string blocksAsCsv(const Trace& trace, const std::vector<std::size_t>& launches);

/// Chrome's trace-event JSON, which Perfetto opens: a process for each SM, and a thread for each of its slots.
std::string blocksAsPerfetto(const Trace& trace, const std::vector<std::size_t>& launches);

} // namespace gg
