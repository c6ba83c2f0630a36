#pragma once

#include "core/launch/expression.h"

namespace gg {

/// A name with its subscripts, such as c[13] or tile[2][5].
struct ElementText {
    ElementText(const std::string& text, const Scope& scope);

    /// In C order. It takes one subscript, or one for each axis. Throws Refusal.
    std::int64_t indexIn(const std::vector<std::int64_t>& shape) const;

    std::string name;
    std::vector<std::int64_t> subscripts;
};

} // namespace gg
