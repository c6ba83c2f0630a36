#include "core/runtime/checks/queued_uses.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg::runtime {
namespace {

bool changes(const MemoryUse& use, ByteRange bytes) {
    return use.written.firstMeeting(bytes) || use.updated.firstMeeting(bytes);
}

const char* verbOf(bool writes) { return writes ? translated("writes") : translated("reads"); }

/// The first bytes that both use, where one writes.
std::optional<ByteRange> clashOf(const MemoryUse& first, const MemoryUse& second) {
    using Plane = ByteRanges MemoryUse::*;
    constexpr std::array<Plane, 3> planes{&MemoryUse::written, &MemoryUse::updated, &MemoryUse::read};
    for (const Plane own : planes) {
        for (const Plane theirs : planes) {
            if (own == theirs && own != &MemoryUse::written) continue;
            if (const ByteRanges both = (first.*own).sharedWith(second.*theirs); !both.empty())
                return both.all().front();
        }
    }
    return std::nullopt;
}

} // namespace

void QueuedUses::add(const Work& work, const Allocation& allocation, MemoryUse bytes) {
    constexpr std::size_t mostKept = 1024;
    const Use use{work, std::move(bytes), std::make_shared<StreamOrder::Clock>(order_.reach(work.stream))};
    auto& uses = uses_[&allocation];
    const auto isBefore = [&](const Use& earlier) {
        return order_.hasEnded(earlier.work) || StreamOrder::holds(*use.endsAfter, earlier.work);
    };
    // A loop that gives all of its streams the same bytes is one mistake, however many of its lines race for them.
    const auto twin = std::ranges::find_if(uses, [&](const Use& earlier) {
        return earlier.work.place == work.place && earlier.bytes == use.bytes && !isBefore(earlier);
    });
    if (twin != uses.end() && checkPair(*twin, use, allocation)) sharedByLoop_.insert(&allocation);
    for (const Use& earlier : uses)
        if (!sharedByLoop_.contains(&allocation) && !isBefore(earlier)) checkPair(earlier, use, allocation);
    // Whatever would race with those would race with this one too.
    std::erase_if(uses, [&](const Use& earlier) { return isBefore(earlier) && earlier.bytes == use.bytes; });
    if (uses.size() == mostKept) uses.erase(uses.begin());
    uses.push_back(use);
}

bool QueuedUses::checkPair(const Use& earlier, const Use& later, const Allocation& allocation) {
    const auto bytes = clashOf(earlier.bytes, later.bytes);
    if (!bytes || (earlier.work.mayTellHost && later.work.mayTellHost)) return false;
    const Work& first = earlier.work;
    const Work& second = later.work;
    const char* firstVerb = verbOf(changes(earlier.bytes, *bytes));
    const char* secondVerb = verbOf(changes(later.bytes, *bytes));
    if (first.isInGraph && second.isInGraph && first.streamName == second.streamName) {
        findings_.add(
            {.kind = FindingKind::StreamRace,
             .message = i18n("{}, {} {} {}, which {} on {} {} in another branch of the graph. Neither node "
                             "depends on the other, so either may come first.",
                             sites_.on(second.place), second.text(), secondVerb, partText(allocation, *bytes),
                             first.text(), sites_.text(first.place), firstVerb),
             .fix = translated(
                 "Make one node depend on the other. In a capture, an event between their streams does that."),
             .marks = {{second.place, i18n("this {} {}", secondVerb, allocation.quoted())},
                       {first.place, i18n("this {} it in another branch", firstVerb)}},
             .operations = {second.number, first.number}});
        return true;
    }
    std::string message =
        i18n("{}, {} {} {}, which {} on {} {} in another stream. Nothing orders them, so either may come first.",
             sites_.on(second.place), second.text(), secondVerb, partText(allocation, *bytes), first.text(),
             sites_.text(first.place), firstVerb);
    if ((first.stream == 0 && order_.isNonBlocking(second.stream)) ||
        (second.stream == 0 && order_.isNonBlocking(first.stream)))
        message +=
            ' ' + std::string(translated("A non-blocking stream and the default stream do not wait for each other."));
    Finding finding{.kind = FindingKind::StreamRace,
                    .message = message,
                    .fix = i18n("Record an event in the first stream after {}, and have the second wait for it with "
                                "cudaStreamWaitEvent before {}.",
                                sites_.text(first.place), sites_.text(second.place)),
                    .marks = {{second.place, i18n("this {} {}", secondVerb, allocation.quoted())},
                              {first.place, i18n("this {} it in another stream", firstVerb)}},
                    .operations = {second.number, first.number}};
    if (const auto* early = order_.earlyWaitFor(second.stream, first)) {
        finding.fix = i18n(
            "Move the cudaStreamWaitEvent on {} to after the cudaEventRecord on {}. A wait for an event that has not "
            "been recorded yet has no effect.",
            sites_.text(early->waited), sites_.text(early->recorded));
        finding.marks.push_back({early->waited, translated("this comes too early, and waits for nothing")});
    } else if (first.place == second.place && earlier.bytes.written.firstMeeting(*bytes) &&
               later.bytes.written.firstMeeting(*bytes)) {
        finding.fix =
            i18n("Give each stream a buffer of its own in place of {0}, or its own part of {0}.", allocation.quoted());
    }
    findings_.add(std::move(finding));
    return true;
}

void QueuedUses::checkRelease(const Allocation& allocation, int stream, const SourceLine& place) {
    if (!uses_.contains(&allocation)) return;
    for (const Use& use : uses_[&allocation]) {
        const Work& work = use.work;
        if (order_.hasEnded(work) || StreamOrder::holds(order_.reach(stream), work) || work.mayTellHost) continue;
        return findings_.add(
            {.kind = FindingKind::StreamRace,
             .message = i18n("{}, cudaFreeAsync frees {}, which {} on {} uses in another stream. Nothing orders them, "
                             "so the memory may be gone first.",
                             sites_.on(place), allocation.quoted(), work.text(), sites_.text(work.place)),
             .fix = translated(
                 "Free it in the stream that uses it last, or have this stream wait for an event in that one."),
             .marks = {{place, i18n("this frees {}", allocation.quoted())},
                       {work.place, translated("this uses it in another stream")}},
             .operations = {work.number}});
    }
}

void QueuedUses::forget(const Allocation& allocation) {
    uses_.erase(&allocation);
    sharedByLoop_.erase(&allocation);
}

void QueuedUses::dropEnded() {
    for (auto& [allocation, uses] : uses_)
        std::erase_if(uses, [&](const Use& use) { return order_.hasEnded(use.work); });
    std::erase_if(uses_, [](const auto& entry) { return entry.second.empty(); });
}

const QueuedUses::Use* QueuedUses::ownerOf(const Allocation& allocation, ByteRange bytes, bool hostWrites) const {
    const auto found = uses_.find(&allocation);
    if (found == uses_.end()) return nullptr;
    const auto latest = std::find_if(found->second.rbegin(), found->second.rend(), [&](const Use& use) {
        return !order_.hasEnded(use.work) &&
               (changes(use.bytes, bytes) || (hostWrites && use.bytes.read.firstMeeting(bytes)));
    });
    return latest == found->second.rend() ? nullptr : &*latest;
}

bool QueuedUses::checkHost(const Allocation& allocation, ByteRange bytes, bool hostWrites,
                           const std::function<std::vector<SourceLine>()>& stackOf) {
    const Use* owner = ownerOf(allocation, bytes, hostWrites);
    if (!owner) return false;
    const Work& work = owner->work;
    if (work.mayTellHost) {
        order_.learn(*owner->endsAfter);
        return true;
    }
    const auto stack = stackOf();
    const SourceLine host = stack.empty() ? SourceLine() : stack[0];
    const SourceLine caller = nearestTo(work.place, stack);
    const char* verb = verbOf(changes(owner->bytes, bytes));
    findings_.add(
        {.kind = FindingKind::MissingSync,
         .message =
             i18n("{}, the host {} {} at byte {}, while {} on {} may not have ended. That {} the same memory, and the "
                  "host has not waited for it.",
                  sites_.on(host), verbOf(hostWrites), allocation.quoted(), grouped(bytes.begin), work.text(),
                  sites_.text(work.place), verb),
         .fix = waitFix(work, caller, sites_),
         .marks = {{host, i18n("the host {} {}", verbOf(hostWrites), allocation.quoted())},
                   {work.place, translated("this only queues the work, and returns at once")},
                   {caller == host ? SourceLine() : caller, translated("the host gets there from here")}},
         .operations = {work.number}});
    return true;
}

} // namespace gg::runtime
