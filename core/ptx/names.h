#pragma once

#include "core/ptx/module.h"

namespace gg {

/// "ns::reduce<int>(int const*, int)", which tells overloads apart
std::string fullName(const std::string& entry);
/// "ns::reduce<int>"
std::string readableName(const std::string& entry);
/// The same, without a library's pages of template arguments
std::string shortName(const std::string& entry);
/// "reduce", and "tile" for a kernel's static variable
std::string bareName(const std::string& symbol);
/// Empty for an extern "C" kernel
std::vector<std::string> parameterTypes(const std::string& entry);

/// The entries that `name` could mean: by their readable name, with or without namespaces, template arguments and
/// parameter types, or by their mangled name. An empty name means all.
std::vector<const ptx::Function*> entriesNamed(const ptx::Module& module, std::string_view name);

} // namespace gg
