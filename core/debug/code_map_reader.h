#pragma once

#include "core/ptx/module.h"
#include "core/steps/code_map.h"

namespace gg::debug {

/// Reads the lines and, from a module that was compiled with -G, the variables. `files` are the user's own, and the
/// kernel is in the first. Code from any other file counts as part of the line that called it.
steps::CodeMap codeMapOf(const ptx::Module& module, const std::string& entry, std::vector<Source> files);

} // namespace gg::debug
