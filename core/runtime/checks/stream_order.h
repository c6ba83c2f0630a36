#pragma once

#include "core/device/streams.h"

#include <map>
#include <set>
#include <thread>

namespace gg::runtime {

/// A copy, a fill, a launch or a library's call that the program has queued.
struct Work {
    enum class Kind { Copy, Fill, Launch, Library };

    Kind kind = Kind::Copy;
    std::int64_t number = 0;
    int stream = 0;
    SourceLine place;
    std::string kernel;       ///< Or the library's function
    std::string streamName;   ///< As the program calls it; empty for the default stream
    bool mayTellHost = false; ///< Whether it is a kernel that may set a flag for the host to wait on
    bool isInGraph = false;
    std::thread::id thread = std::this_thread::get_id();

    /// "the copy", "the launch of add"
    std::string text() const;
};

/// The order that CUDA promises among streams and the host, whichever order the work happens to run in.
class StreamOrder {
public:
    /// For each stream, the number of the latest work that is sure to have ended.
    using Clock = std::map<int, std::int64_t>;

    void addNonBlocking(int stream) { nonBlocking_.insert(stream); }
    bool isNonBlocking(int stream) const { return nonBlocking_.contains(stream); }
    /// What has ended once the stream gets to what is queued on it next.
    const Clock& reach(int stream);
    void queue(const Work& work);
    void waitFor(int stream, const Clock& clock);
    /// A stream's wait that had no effect, because its event was recorded only later.
    struct EarlyWait {
        SourceLine waited, recorded;
        Clock clock; ///< What it would have waited for
    };
    void addEarlyWait(int stream, const EarlyWait& wait) { earlyWaits_[stream] = wait; }
    /// Null unless the stream's latest wait was such a one, and was meant for this work.
    const EarlyWait* earlyWaitFor(int stream, const Work& work) const;

    /// The host has seen that this work has ended.
    void learn(const Clock& clock);
    void learnStream(int stream) { learn(Clock(reach(stream))); }
    void learnAll();
    bool hasEnded(const Work& work) const { return holds(host_, work); }
    bool hasEnded(const Clock& clock) const;
    /// The latest work of each stream that the host cannot know to have ended.
    const std::map<int, Work>& unfinished() const { return unfinished_; }

    static bool holds(const Clock& clock, const Work& work);

private:
    std::map<int, Clock> streams_; ///< Without what the host knows too
    Clock host_;
    std::map<int, Work> unfinished_;
    std::set<int> nonBlocking_;
    std::map<int, EarlyWait> earlyWaits_;
};

/// A point in a stream, as the device and the checks know it.
struct StreamPoint {
    Streams::Marker marker;
    StreamOrder::Clock clock;
};

} // namespace gg::runtime
