#pragma once

#include "core/replay/values.h"

namespace gg::steps {

/// An expression in the names that the code at a spot knows, such as `threadIdx.x == 5 && tile[ty][0] > sum`.
class Condition {
public:
    /// Throws Refusal.
    Condition(const Replay& replay, const Spot& spot, const std::string& text);
    Condition(const Condition&) = delete;
    Condition& operator=(const Condition&) = delete;

    /// Those of the lanes for which it holds. Throws Refusal, as for a division by zero.
    Mask holdsFor(int warp, Mask lanes, Time time);

private:
    /// One subscript or member of a name.
    struct Hop {
        enum class Kind { Member, Subscript, ThroughPointer };

        Kind kind = Kind::Member;
        std::int64_t bytes = 0; ///< A member's offset, or the size of what is subscripted
    };

    std::optional<Readable> find(const std::string& name);
    std::optional<Readable> follow(std::string_view path, int type, std::vector<Hop> hops,
                                   std::function<Location(int)> start);

    const Replay& replay_;
    Spot spot_;
    Time time_ = 0;
    Mask unset_ = 0; ///< The lanes that have read a value which is not there
    Expression expression_;
};

} // namespace gg::steps
