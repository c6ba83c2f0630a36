#pragma once

#include "core/compile/compiler.h"
#include "core/steps/code_map.h"

namespace gg {

/// A kernel that is compiled without optimization, with what the compiler says of its variables. Only the simulator
/// runs it, and only for its values: its counts and times would be far from those of the real kernel.
struct DebugKernel {
    DebugKernel(const LaunchSpec& spec, const Compiled& compiled);

    /// This build's name for a variable that has the given name in the ordinary one.
    std::string symbolLike(const std::string& ordinary) const;

    std::string ptx, entry;
    steps::CodeMap code;
    std::vector<std::string> symbols;        ///< Of its module's variables
    std::vector<std::string> dynamicSymbols; ///< The names under which the kernel uses dynamic shared memory
};

} // namespace gg
