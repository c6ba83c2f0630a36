#pragma once

#include "core/trace/trace.h"

/// ptxas merges neighbouring shared accesses into wide ones. The machine code shows where; without it, that is guessed.
namespace gg {

struct Widening {
    int bytes = 0;           ///< Of the wide access, or 0 if the site keeps its own
    bool isAbsorbed = false; ///< Whether another site's machine instruction does its work, or nothing does
    int into = -1;           ///< That other site, if the machine code shows it
};

/// For each site. The launch must have its detail.
std::vector<Widening> wideningsOf(const Launch& launch);

/// The conflicts that an event has as an access of so many bytes. Nothing if its lanes do not lie so that it can be
/// one.
std::optional<int> conflictsOnceWidened(const Detail& detail, const Event& event, int bytes);

/// By the guess: the sites whose conflicts, as far as the detailed blocks show, are gone once ptxas has widened them.
std::vector<bool> sitesCuredByWidening(const Detail& detail);

} // namespace gg
