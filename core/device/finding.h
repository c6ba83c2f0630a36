#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
    LowOccupancy,
    HostAccess,
    FailedCall,
    MissingSync,
    StreamRace,
    UninitializedGlobal,
    BadMask,
    Leak,
    UnsynchronizedTimer,
    RepeatedStore,
    RepeatedLoad,
    SmallCopies,
    ShortCopy,
    BadCopy,
    IgnoredPitch,
    ByteFill,
    AbsentBlock
};

/// Why a finding came about, where that is more than its kind says.
enum class Cause { None, HostPointer, FreedMemory, IndexOverflow, EarlyReturn, AcrossBlocks };

/// A fault stops the kernel, a hazard may spoil its result, and advice is about its speed or its tidiness.
enum class Severity { Fault, Hazard, Advice };

/// The name in reports and traces, such as "shared-race".
std::string_view nameOf(FindingKind kind);
/// Throws Refusal if no kind has this name.
FindingKind findingKindNamed(std::string_view name);
Severity severityOf(FindingKind kind);
std::string_view nameOf(Severity severity);
/// Empty for `None`.
std::string_view nameOf(Cause cause);
Cause causeNamed(std::string_view name);

template <class AnyJson> void to_json(AnyJson& json, FindingKind kind) { json = nameOf(kind); }
template <class AnyJson> void from_json(const AnyJson& json, FindingKind& kind) {
    kind = findingKindNamed(json.template get<std::string>());
}

template <class AnyJson> void to_json(AnyJson& json, Cause cause) { json = nameOf(cause); }
template <class AnyJson> void from_json(const AnyJson& json, Cause& cause) {
    cause = causeNamed(json.template get<std::string>());
}

/// A line of a program.
struct SourceLine {
    std::string file;
    int line = 0; ///< 0 if not known
    GG_FIELDS(file, line)

    auto operator<=>(const SourceLine&) const = default;
};

/// A line that has a part in a finding.
struct Mark {
    SourceLine place;  ///< Without a file, it is in the finding's own.
    std::string label; ///< What happens there, in a few words
    GG_FIELDS(place, label)

    bool operator==(const Mark&) const = default;
};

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

/// Something to tell the user about a launch or a program.
struct Finding {
    FindingKind kind = FindingKind::Crash;
    int line = 0; ///< Where the symptom shows; 0 if not known
    std::string message;
    std::string fix;
    std::vector<Mark> marks; ///< The lines of the symptom and of its cause
    Cause cause = Cause::None;
    std::int64_t block = -1; ///< Where it was seen, if that was one place
    int thread = -1;
    std::optional<Race> race;
    std::string file;           ///< Empty for the file of its launch's kernel
    bool mayBeHarmless = false; ///< If so, it is only advice, whatever its kind.
    bool isUnderGuess = false;  ///< So is one that a guessed launch may have brought about.
    std::int64_t count = 1;     ///< How often it came about
    /// In a program: when the host first made the mistake, and the copies and launches that had a part in it.
    std::optional<std::int64_t> hostNs;
    std::vector<std::int64_t> operations;
    GG_FIELDS(kind, line, message, fix, marks, cause, block, thread, race, file, mayBeHarmless, count, hostNs,
              operations)

    Severity severity() const { return mayBeHarmless || isUnderGuess ? Severity::Advice : severityOf(kind); }
    bool isAdvice() const { return severity() == Severity::Advice; }
    /// The one of the same kind and cause that is about the same lines, or null.
    Finding* twinAmong(std::vector<Finding>& others) const;
    /// " This happened 3 times.", to follow the message. It is empty for advice, and for what happened once.
    std::string countText() const;
    bool operator==(const Finding&) const = default;
};

/// "On line 7", to begin a sentence with. Where the line is not known, it names none.
std::string onLine(int line);
/// "line 7", or "another line" where it is not known.
std::string lineText(int line);

} // namespace gg
