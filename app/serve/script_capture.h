#pragma once

#include "core/capture/capture.h"

namespace gg::serve {

/// Runs the request's one source with Python, and records the launches that the module sees in it. As with
/// `captureProgram`, a failure of the script ends up in the trace.
Trace captureScript(const ProgramRequest& request, const RunOptions& options, const std::stop_token& stop);

} // namespace gg::serve
