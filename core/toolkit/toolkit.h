#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

#include <cstdlib>

namespace gg {

/// Tells a captured program where the toolkit is, since its own folder does not.
constexpr const char* toolkitVariable = "GRIDGLASS_TOOLKIT";

/// A file of the CUDA toolkit that was installed with Gridglass, or else of the one that it was built with, such as
/// "bin/ptxas".
inline Path toolkitPath(const Path& relative) {
    if (const char* named = std::getenv(toolkitVariable)) return named / relative;
    const Path own = programFolder() / "cuda";
    return (exists(own) ? own : Path(GRIDGLASS_CUDA_ROOT)) / relative;
}

/// NVIDIA's installer puts the libraries into lib64, and its wheels into lib.
inline Path toolkitLibraries() { return toolkitPath(exists(toolkitPath("lib64")) ? "lib64" : "lib"); }

/// `purpose` says what cannot be done without it.
inline Path toolkitProgram(const char* name, const char* purpose) {
    Path path = toolkitPath("bin") / name;
    if (!exists(path)) throw Refusal("the CUDA toolkit has no {}, which it takes to {}", path.string(), purpose);
    return path;
}

} // namespace gg
