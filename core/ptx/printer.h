#pragma once

#include "core/ptx/module.h"

namespace gg::ptx {

/// Gives text that parses back to the same module.
std::string print(const Module& module);
std::string print(const Instruction& instruction);

} // namespace gg::ptx
