#pragma once

#include <QObject>

#include <condition_variable>
#include <functional>
#include <thread>

namespace gg {

/// Runs jobs on a thread of its own, so that the UI thread never waits. The newest job wins: one that has not started
/// is dropped, and one under way is asked to stop. If that one finishes all the same, its result is still delivered,
/// so that a slider which never rests still gets pictures.
class LatestJob : public QObject {
public:
    /// A job returns what should then be done on the UI thread, or nothing. It must not throw.
    using Job = std::function<std::function<void()>(const std::stop_token&)>;

    LatestJob();
    ~LatestJob() override { cancel(); }

    void submit(Job job);
    /// No result of an earlier job is delivered after this.
    void cancel();
    /// Whether a job that was submitted has yet to be delivered or dropped.
    bool isBusy() const { return delivered_ != submitted_; }

private:
    void work(const std::stop_token& quit);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    Job pending_;
    std::stop_source current_;
    std::uint64_t submitted_ = 0; ///< Written under the lock, on the UI thread
    std::uint64_t delivered_ = 0;
    std::jthread thread_;
};

} // namespace gg
