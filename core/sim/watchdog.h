#pragma once

#include "core/sim/warp.h"

#include <atomic>

namespace gg::sim {

/// What the thread that keeps a launch's time shares with those that run its blocks.
struct Watchdog {
    std::atomic<bool> mustStop = false; ///< Once it is set, a running block ends with a timeout.
    std::atomic<bool> isStuck = false;  ///< Whether the launch had long made no progress by then
    std::atomic<bool> hasProgressed = false;
    std::int64_t mostInstructions = INT64_MAX; ///< For a launch that runs on one host thread
};

/// Tells a long loop from an endless one. A loop makes progress while it touches new memory, or while two values that
/// it compares are closer than they have ever been, as a counter and its bound are.
class LoopProgress {
public:
    void restart() {
        if (!closest_.empty()) closest_.clear();
    }
    /// Since the last call. `firstUses` counts the host thread's first uses of memory so far.
    bool hasProgressed(const Warp& warp, int lane, std::int64_t firstUses);

private:
    std::map<std::pair<int, std::size_t>, Bits> closest_; ///< By warp and op
    std::int64_t firstUses_ = 0;
};

} // namespace gg::sim
