#pragma once

#include "core/debug/numbered_module.h"
#include "core/steps/code_map.h"

namespace gg::debug {

/// NVIDIA's compiler often leaves out where a bool is once a comparison has been assigned to it, so the variable would
/// seem to keep its old value. This pairs the comparisons of each line with the bools that its text assigns to. Where
/// they cannot be paired, the variable is marked as not followed.
void findLostBools(steps::CodeMap& map, const NumberedModule& numbered);

} // namespace gg::debug
