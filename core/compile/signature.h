#pragma once

#include "core/launch/arguments.h"
#include "core/ptx/module.h"

namespace gg {

/// "reduce<int>" for "_Z6reduceIiEvPT_"
std::string readableName(const std::string& entry);

/// The entries that `name` could mean: by their readable name, with or without namespaces, template arguments and
/// parameter types, or by their mangled name. An empty name means all.
std::vector<const ptx::Function*> entriesNamed(const ptx::Module& module, std::string_view name);

/// Sizes and types come from the PTX. Names, which PTX lacks, come from the kernel's definition in `source`.
std::vector<Parameter> parametersOf(const ptx::Function& entry, std::string_view source);

/// "reduce<int>(int const*, int)", which tells overloads apart
std::string fullName(const std::string& entry);

} // namespace gg
