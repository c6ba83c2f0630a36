#pragma once

#include "core/compile/compiler.h"

#include <stop_token>

namespace gg {

/// Compiles a program's sources with nvcc and links them with Gridglass's runtime library. Throws a Refusal with the
/// compiler's messages, or with the calls that the library lacks.
void buildProgram(const std::vector<Source>& sources, const CompileOptions& options, const TempFolder& folder,
                  const std::stop_token& stop);

inline Path programIn(const TempFolder& folder) { return folder / "program"; }

} // namespace gg
