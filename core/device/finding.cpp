#include "core/device/finding.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace gg {
namespace {

struct KnownKind {
    FindingKind kind;
    std::string_view name;
    Severity severity;
};

/// The names are part of the JSON and of saved traces, so they never change.
constexpr auto knownKinds = std::to_array<KnownKind>({
    {FindingKind::OutOfBounds, "out-of-bounds", Severity::Fault},
    {FindingKind::Misaligned, "misaligned", Severity::Fault},
    {FindingKind::Assert, "assert", Severity::Fault},
    {FindingKind::Deadlock, "deadlock", Severity::Fault},
    {FindingKind::Timeout, "timeout", Severity::Fault},
    {FindingKind::Crash, "crash", Severity::Fault},
    {FindingKind::SharedRace, "shared-race", Severity::Hazard},
    {FindingKind::GlobalRace, "global-race", Severity::Hazard},
    {FindingKind::UninitializedShared, "uninitialized-shared", Severity::Hazard},
    {FindingKind::DivergentBarrier, "divergent-barrier", Severity::Hazard},
    {FindingKind::Uncoalesced, "uncoalesced", Severity::Advice},
    {FindingKind::BankConflict, "bank-conflict", Severity::Advice},
    {FindingKind::Divergence, "divergence", Severity::Advice},
    {FindingKind::Tail, "tail", Severity::Advice},
    {FindingKind::LowOccupancy, "low-occupancy", Severity::Advice},
    {FindingKind::HostAccess, "host-access", Severity::Fault},
    {FindingKind::FailedCall, "failed-call", Severity::Hazard},
    {FindingKind::MissingSync, "missing-sync", Severity::Hazard},
    {FindingKind::StreamRace, "stream-race", Severity::Hazard},
    {FindingKind::UninitializedGlobal, "uninitialized-global", Severity::Hazard},
    {FindingKind::BadMask, "bad-mask", Severity::Hazard},
    {FindingKind::Leak, "leak", Severity::Advice},
    {FindingKind::UnsynchronizedTimer, "unsynchronized-timer", Severity::Advice},
    {FindingKind::RepeatedStore, "repeated-store", Severity::Advice},
    {FindingKind::RepeatedLoad, "repeated-load", Severity::Advice},
    {FindingKind::SmallCopies, "small-copies", Severity::Advice},
    {FindingKind::ShortCopy, "short-copy", Severity::Advice},
    {FindingKind::BadCopy, "bad-copy", Severity::Hazard},
    {FindingKind::IgnoredPitch, "ignored-pitch", Severity::Hazard},
    {FindingKind::ByteFill, "byte-fill", Severity::Advice},
    {FindingKind::AbsentBlock, "absent-block", Severity::Hazard},
});

constexpr auto causeNames = std::to_array<std::string_view>(
    {"", "host-pointer", "freed-memory", "index-overflow", "early-return", "across-blocks"});

const KnownKind& describe(FindingKind kind) {
    const auto* found = std::ranges::find(knownKinds, kind, &KnownKind::kind);
    if (found == knownKinds.end())
        throw Refusal("there is no kind of finding with the number {}", static_cast<int>(kind));
    return *found;
}

} // namespace

std::string_view nameOf(FindingKind kind) { return describe(kind).name; }

Severity severityOf(FindingKind kind) { return describe(kind).severity; }

FindingKind findingKindNamed(std::string_view name) {
    const auto* found = std::ranges::find(knownKinds, name, &KnownKind::name);
    if (found == knownKinds.end()) throw Refusal("this version of Gridglass knows no finding of the kind '{}'", name);
    return found->kind;
}

std::string_view nameOf(Severity severity) {
    return std::array{"fault", "hazard", "advice"}.at(static_cast<std::size_t>(severity));
}

std::string_view nameOf(Cause cause) { return causeNames.at(static_cast<std::size_t>(cause)); }

Cause causeNamed(std::string_view name) {
    const auto* found = std::ranges::find(causeNames, name);
    if (found == causeNames.end()) throw Refusal("this version of Gridglass knows no cause '{}'", name);
    return static_cast<Cause>(found - causeNames.begin());
}

Finding* Finding::twinAmong(std::vector<Finding>& others) const {
    const auto twin = std::ranges::find_if(others, [&](const Finding& other) {
        return std::tie(kind, cause, file, line, mayBeHarmless) ==
                   std::tie(other.kind, other.cause, other.file, other.line, other.mayBeHarmless) &&
               std::ranges::is_permutation(marks, other.marks, {}, &Mark::place, &Mark::place);
    });
    return twin == others.end() ? nullptr : &*twin;
}

std::string Finding::countText() const {
    return count > 1 && !isAdvice() ? ' ' + i18n("This happened {}.", counted(count, "time")) : "";
}

std::string onLine(int line) { return line > 0 ? i18n("On line {}", line) : translated("In the kernel"); }

std::string lineText(int line) { return line > 0 ? i18n("line {}", line) : translated("another line"); }

} // namespace gg
