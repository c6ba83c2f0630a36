#pragma once

#include "core/ptx/module.h"
#include "core/steps/code_map.h"

namespace gg::debug {

/// Reads the code map from marks in the PTX, which the Python module puts into a build of a Numba kernel. Numba's own
/// DWARF would mislead, since Numba sets a variable to 0 after its last use. A mark is a `.pragma` with one of these
/// texts, and the first three speak of the instruction that follows:
///
///     function NAME LINE                   It is in a function of the user's.
///     line LINE                            It starts a statement.
///     variable NAME TYPE LINE [parameter]  It assigns a variable, which is first set on that line.
///     shared SYMBOL TYPE EXTENT...         A shared array has this type and shape.
steps::CodeMap markedCodeMapOf(const ptx::Module& module, Source file);

} // namespace gg::debug
