#pragma once

#include "core/ptx/module.h"

#include <set>

namespace gg::ptx {

/// Where a kernel's parameters hold the handle of a texture or surface object.
struct HandlePlace {
    std::size_t parameter = 0, offset = 0;
    bool isSurface = false;

    auto operator<=>(const HandlePlace&) const = default;
};

struct Handles {
    std::set<HandlePlace> places;
    bool areAllKnown = true; ///< False if one comes from memory, or is used in a function that the kernel calls
};

/// `functions` are the kernel and all that it calls.
Handles handlesOf(const Function& entry, const std::vector<const Function*>& functions);

} // namespace gg::ptx
