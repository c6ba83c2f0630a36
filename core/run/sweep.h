#pragma once

#include "core/analysis/facts.h"
#include "core/run/runner.h"

namespace gg {

/// One launch, run with each of several values of one thing.
struct Sweep {
    static constexpr std::size_t mostValues = 256;
    static constexpr int usualRepeats = 7;

    struct Point {
        Number value;
        std::optional<Trace> trace;        ///< The run with the median time; empty if the launch was refused
        std::string problem;               ///< Why the launch was refused, or the message of its fault
        std::vector<std::int64_t> timesNs; ///< Of each repeat, sorted
        Facts facts;
    };

    /// Takes "NAME=V1,V2,…", and runs nothing. Throws Refusal.
    Sweep(LaunchSpec launch, std::string_view variation);

    LaunchSpec specAt(const Number& value) const;
    /// The simulator gives the same time whenever it is asked, so it runs once. A refusal ends up in the point.
    Point run(Runner& runner, const Number& value, const RunOptions& options, int repeats,
              const std::stop_token& stop = {}) const;
    /// The trace of the first point that has one.
    const Trace* anyTrace() const;

    LaunchSpec spec;
    std::string name;
    std::vector<Number> values;
    std::vector<Point> points; ///< One for each value that has run so far
};

} // namespace gg
