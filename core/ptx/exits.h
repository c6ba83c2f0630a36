#pragma once

#include "core/ptx/module.h"

#include <set>

namespace gg::ptx {

/// Labels where nothing is left to do but end the thread. A name that inline assembly uses in several scopes is left
/// out.
std::set<std::string> exitLabels(const Function& function);

/// Whether the instruction ends its thread, or jumps to one of the function's exit labels.
bool leavesThread(const Instruction& instruction, const Function& function, const std::set<std::string>& exitLabels);

} // namespace gg::ptx
