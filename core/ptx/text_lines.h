#pragma once

#include "core/ptx/module.h"

#include <map>

namespace gg::ptx {

struct ModuleWithLines {
    Module module;
    /// For each function by its name, the line of the text on which each of its instructions starts.
    std::map<std::string, std::vector<int>> lines;
};

/// As `parse`.
ModuleWithLines parseWithLines(std::string_view source);

} // namespace gg::ptx
