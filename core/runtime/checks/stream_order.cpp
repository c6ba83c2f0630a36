#include "core/runtime/checks/stream_order.h"

#include "core/base/i18n.h"

namespace gg::runtime {
namespace {

void joinClock(StreamOrder::Clock& clock, const StreamOrder::Clock& other) {
    for (const auto& [stream, number] : other) {
        std::int64_t& own = clock.try_emplace(stream, number).first->second;
        own = std::max(own, number);
    }
}

} // namespace

std::string Work::text() const {
    if (kind == Kind::Launch) return i18n("the launch of {}", kernel);
    if (kind == Kind::Library) return i18n("the call of {}", kernel);
    return kind == Kind::Copy ? translated("the copy") : translated("the cudaMemset");
}

bool StreamOrder::holds(const Clock& clock, const Work& work) {
    const auto found = clock.find(work.stream);
    return found != clock.end() && found->second >= work.number;
}

const StreamOrder::Clock& StreamOrder::reach(int stream) {
    Clock& clock = streams_[stream];
    if (stream == 0) {
        for (const auto& [other, theirs] : streams_)
            if (other != 0 && !isNonBlocking(other)) joinClock(clock, theirs);
    } else if (!isNonBlocking(stream)) {
        joinClock(clock, streams_[0]);
    }
    return clock;
}

void StreamOrder::queue(const Work& work) {
    reach(work.stream);
    streams_[work.stream][work.stream] = work.number;
    unfinished_.insert_or_assign(work.stream, work);
}

void StreamOrder::waitFor(int stream, const Clock& clock) {
    joinClock(streams_[stream], clock);
    earlyWaits_.erase(stream);
}

const StreamOrder::EarlyWait* StreamOrder::earlyWaitFor(int stream, const Work& work) const {
    const auto found = earlyWaits_.find(stream);
    return found != earlyWaits_.end() && holds(found->second.clock, work) ? &found->second : nullptr;
}

bool StreamOrder::hasEnded(const Clock& clock) const {
    return std::ranges::all_of(
        clock, [&](const auto& entry) { return hasEnded(Work{.number = entry.second, .stream = entry.first}); });
}

void StreamOrder::learn(const Clock& clock) {
    joinClock(host_, clock);
    std::erase_if(unfinished_, [&](const auto& latest) { return hasEnded(latest.second); });
    for (auto& [stream, own] : streams_)
        std::erase_if(own,
                      [&](const auto& entry) { return hasEnded(Work{.number = entry.second, .stream = entry.first}); });
    std::erase_if(streams_, [](const auto& stream) { return stream.second.empty(); });
}

void StreamOrder::learnAll() {
    for (const auto& [stream, work] : std::exchange(unfinished_, {})) host_[stream] = work.number;
    streams_.clear();
}

} // namespace gg::runtime
