#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gg {

/// docs/findings.md says when each kind is given.
enum class FindingKind {
    OutOfBounds,
    Misaligned,
    Assert,
    Deadlock,
    Timeout,
    Crash,
    SharedRace,
    GlobalRace,
    UninitializedShared,
    DivergentBarrier,
    Uncoalesced,
    BankConflict,
    Divergence,
    Tail,
    LowOccupancy
};

/// A fault stops the kernel, a hazard may spoil its result, and advice is about its speed.
enum class Severity { Fault, Hazard, Advice };

/// The name in reports and traces, such as "shared-race".
std::string_view nameOf(FindingKind kind);
/// Throws Refusal if no kind has this name.
FindingKind findingKindNamed(std::string_view name);
Severity severityOf(FindingKind kind);

template <class AnyJson> void to_json(AnyJson& json, FindingKind kind) { json = nameOf(kind); }
template <class AnyJson> void from_json(const AnyJson& json, FindingKind& kind) {
    kind = findingKindNamed(json.template get<std::string>());
}

/// The two accesses of a race, in the order in which the simulator ran them.
struct Race {
    struct Side {
        std::int64_t block = 0;
        int thread = 0, line = 0;
        GG_FIELDS(block, thread, line)
        bool operator==(const Side&) const = default;
    };

    Side earlier, later;
    std::int64_t offset = 0; ///< A byte that both used, within its buffer or variable
    GG_FIELDS(earlier, later, offset)
    bool operator==(const Race&) const = default;
};

/// Something to tell the user about a launch.
struct Finding {
    FindingKind kind = FindingKind::Crash;
    int line = 0; ///< In the user's file; 0 if not known
    std::string message;
    std::int64_t block = -1; ///< Where it was seen, if that was one place
    int thread = -1;
    std::optional<Race> race;
    GG_FIELDS(kind, line, message, block, thread, race)

    bool isAdvice() const { return severityOf(kind) == Severity::Advice; }
    bool operator==(const Finding&) const = default;
};

} // namespace gg
