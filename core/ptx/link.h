#pragma once

#include "core/ptx/module.h"

#include <array>

namespace gg::ptx {

/// Any kernel may call these.
inline constexpr std::array driversFunctions{"vprintf", "malloc", "free", "__assertfail"};

/// Makes one module of those that were compiled separately. Throws a Refusal that names what is defined twice or never.
Module link(const std::vector<std::string>& units);

/// The linked module with only those entries that this unit defines, or that a kernel may launch.
Module withEntriesOf(const Module& unit, Module linked);

} // namespace gg::ptx
