#pragma once

#include "core/base/files.h"

#include <sys/types.h>

#include <mutex>
#include <set>
#include <stop_token>

namespace gg {

/// What this process would leave behind if it ended without running its destructors. `Process` and `TempFolder` keep
/// it up to date.
struct Leftovers {
    std::mutex mutex;
    std::set<pid_t> children; ///< As kill() takes them, so a whole process group is negative
    std::set<Path> folders;
};

Leftovers& leftovers();

/// From now on, a signal that ends this process removes its leftovers first, and Ctrl+Z suspends its children too.
/// A signal that is being ignored, as under nohup, stays ignored.
void tidyUpOnSignals();

/// While it lives, the first signal that would end the process only requests a stop. That signal takes effect when
/// this object goes, or when another one comes.
class DeferredSignal {
public:
    DeferredSignal();
    ~DeferredSignal();
    DeferredSignal(const DeferredSignal&) = delete;
    DeferredSignal& operator=(const DeferredSignal&) = delete;

    std::stop_token token() const { return stop_.get_token(); }

private:
    friend void tidyUpOnSignals();
    static void handle(int signal);

    std::stop_source stop_;
    int signal_ = 0;
};

} // namespace gg
