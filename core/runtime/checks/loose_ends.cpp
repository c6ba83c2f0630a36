#include "core/runtime/checks/loose_ends.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg::runtime {
Finding timerFinding(const ClockReading& start, const ClockReading& stop, const Work& work, const CallSites& sites) {
    const SourceLine stopped = nearestTo(work.place, stop.stack);
    return {.kind = FindingKind::UnsynchronizedTimer,
            .message =
                i18n("{}, the host reads its clock while {} on {} may not have ended. On a GPU that measures only "
                     "how long it took to queue the work.",
                     sites.on(stopped), work.text(), sites.text(work.place)),
            .fix = waitFix(work, stopped, sites),
            .marks = {{stopped, translated("the timer stops")},
                      {work.place, translated("this only queues the work, and returns at once")},
                      {nearestTo(work.place, start.stack), translated("the timer starts")}},
            .operations = {work.number}};
}

Finding earlyTimeFinding(const CallSite& asked, const SourceLine& recorded, const CallSites& sites) {
    const std::string event = quotedName(asked.nameOf(2, translated("the second event")));
    return {.kind = FindingKind::UnsynchronizedTimer,
            .message = i18n("{}, the host asks for the time between two events, and has not waited for the work before "
                            "{}. That went well this time, but the call fails whenever the GPU has not got so far.",
                            sites.on(asked.place), event),
            .fix = i18n("Call cudaEventSynchronize on {} before cudaEventElapsedTime.", event),
            .marks = {{asked.place, translated("this does not wait")},
                      {recorded, translated("this only queues the event, and returns at once")}}};
}

Finding pendingOutputFinding(const Work& launch, const CallSites& sites) {
    return {.kind = FindingKind::MissingSync,
            .message =
                i18n("The program ends without waiting for {} on {}. What a kernel prints is fetched when the host "
                     "waits, so on a GPU it may be lost.",
                     launch.text(), sites.text(launch.place)),
            .fix = translated("Call cudaDeviceSynchronize() before the program ends."),
            .marks = {{launch.place, translated("nothing waits for what this prints")}},
            .operations = {launch.number}};
}

std::vector<Finding> leakFindings(const Allocations& allocations, const AllocationFilter& isProgramsToFree,
                                  const CallSites& sites) {
    std::map<SourceLine, std::vector<const Allocation*>> byLine;
    for (const auto& [start, allocation] : allocations.all())
        if (allocation.owner.pointer && !allocation.isRegistered && allocation.origin.line > 0 &&
            isProgramsToFree(allocation))
            byLine[allocation.origin].push_back(&allocation);
    std::vector<Finding> leaks;
    for (auto& [line, all] : byLine) {
        std::ranges::sort(all, {}, &Allocation::allocatedNs);
        std::int64_t bytes = 0;
        std::vector<std::string> names;
        std::map<std::string, std::vector<std::string>> namesByCall;
        for (const Allocation* allocation : all) {
            bytes += std::ssize(allocation->bytes);
            if (std::ranges::count(names, allocation->quoted()) > 0) continue;
            names.push_back(allocation->quoted());
            namesByCall[allocation->freeingCall].push_back(allocation->quoted());
        }
        std::vector<std::string> calls;
        for (const auto& [call, own] : namesByCall) calls.push_back(i18n("{} on {}", call, join(own)));
        leaks.push_back(
            {.kind = FindingKind::Leak,
             .message = i18n("The program never frees {} from {}: {}, {} in all.",
                             counted(std::ssize(all), "allocation"), sites.text(line), join(names), bytesText(bytes)),
             .fix = i18n("Call {} once that memory is no longer needed.", join(calls, translated(" and "))),
             .marks = {{line, translated("this is never freed")}},
             .hostNs = all[0]->allocatedNs});
    }
    return leaks;
}

} // namespace gg::runtime
