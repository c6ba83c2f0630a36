#pragma once

#include "core/trace/container.h"
#include "core/trace/trace.h"

namespace gg {

bool isTracePath(const Path& path);

void saveTrace(const Trace& trace, const Path& path);

/// Compiles and runs nothing. Throws a Refusal that names the file and what is wrong with it.
Trace openTrace(const Path& path);
Trace traceOf(const std::vector<Section>& sections);

} // namespace gg
