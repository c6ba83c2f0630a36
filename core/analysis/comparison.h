#pragma once

#include "core/analysis/facts.h"

namespace gg {

/// One fact in two runs.
struct Difference {
    Fact first, second;

    bool isNone() const { return first.text() == second.text(); }
    /// "▲ 2.5×", "−12%", "the same"
    std::string text() const;
};

/// Compares the facts that both runs have, unless they are 0 in both.
std::vector<Difference> differencesOf(const Facts& first, const Facts& second);

/// The share of the blocks that ran on the same SM in both runs. Empty unless both are one launch of the same grid.
std::optional<double> samePlacement(const Trace& first, const Trace& second);

} // namespace gg
