#pragma once

#include "core/ptx/module.h"

#include <map>

namespace gg {

/// The name with its parameters, which tells overloads apart, as in "ns::reduce<int>(int const*, int)".
std::string fullName(const std::string& entry);
/// The name without its parameters, as in "ns::reduce<int>".
std::string readableName(const std::string& entry);
/// The same, but very long lists of template arguments are left out.
std::string shortName(const std::string& entry);
/// The name alone, as in "reduce". A kernel's static variable gives its own name, such as "tile".
std::string bareName(const std::string& symbol);
/// Empty for an extern "C" kernel
std::vector<std::string> parameterTypes(const std::string& entry);

/// The entries that `name` could mean: by their readable name, with or without namespaces, template arguments and
/// parameter types, or by their mangled name. An empty name means all.
std::vector<const ptx::Function*> entriesNamed(const ptx::Module& module, std::string_view name);

/// The string in a directive's text, without its quotes and escapes.
std::string quotedIn(std::string_view text);

/// The paths of the files that the module was compiled from, by the numbers that its .loc directives use.
std::map<int, std::string> sourceFilesOf(const ptx::Module& module);

/// The name of the file that the entry's first line is in.
std::string sourceFileOf(const ptx::Module& module, const ptx::Function& entry);

} // namespace gg
