#include "core/device/finding.h"

#include "core/base/error.h"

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
});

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

} // namespace gg
