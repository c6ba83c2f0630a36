#pragma once

#include "core/replay/navigation.h"

#include <set>
#include <stop_token>

namespace gg::steps {

struct Breakpoints {
    /// A block stops before one of these lines, if a thread comes to it for which its condition holds. An empty
    /// condition always holds, and one that reads an unset value does not.
    std::map<SourceLine, std::string> lines;
    /// It stops after a write to one of these elements.
    std::set<Cell> writes;

    bool isEmpty() const { return lines.empty() && writes.empty(); }
    bool operator==(const Breakpoints&) const = default;
};

/// Throws a Refusal if the condition is not an expression, or names something that the line does not know.
void checkCondition(const Replay& replay, const SourceLine& line, const std::string& condition);

/// The first breakpoint that is met on the way from one position to another, which may lie before it. Throws Refusal
/// for a bad condition.
std::optional<Stop> nextBreak(const Replay& replay, const Position& from, const Position& to,
                              const Breakpoints& breakpoints, const std::stop_token& stop = {});

} // namespace gg::steps
