#pragma once

#include "core/analysis/schedule.h"

namespace gg {

/// One number about a run. Lessons, comparisons and sweeps all take theirs from here.
struct Fact {
    enum class Unit { Count, Ratio, Waves, Share, Time, Bytes };

    const char* id = ""; ///< Its name in a lesson's text, in JSON and in CSV
    const char* label = "";
    double value = 0;
    Unit unit = Unit::Count;
    bool isModelled = false;
    bool isCounter = false;

    /// "1,056", "2.19", "50%", "27.2 µs", "4 MiB"
    std::string text() const;
};

using Facts = std::vector<Fact>;

/// The most telling come first. Those that the trace cannot give are left out.
Facts factsOf(const Trace& trace);
/// The same, for a trace of one launch whose schedule is at hand.
Facts factsOf(const Trace& trace, const Schedule& schedule);
Facts factsOf(const DeviceInfo& device);
const Fact* findFact(const Facts& facts, std::string_view id);

} // namespace gg
