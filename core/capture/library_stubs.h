#pragma once

#include "core/compile/nvcc.h"

#include <set>

/// What lets a program that uses NVIDIA's libraries compile and link, whether or not they are installed.
namespace gg {

/// Compiles as the job does. A header that is missing gets Gridglass's stand-in, if there is one. If compiling fails
/// for want of a library, the messages end with how to install it.
CommandResult compileWithStandIns(const NvccJob& job, std::string_view text, const std::vector<std::string>& flags,
                                  const std::stop_token& stop);

bool usesNvtx(std::string_view object);

/// Writes a source that passes each of the calls to the runtime, and NVTX's too.
Path writeLibraryStubs(const TempFolder& folder, const std::set<std::string>& calls);

} // namespace gg
