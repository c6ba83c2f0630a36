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
    /// What is done on the UI thread once a job has ended. It may be empty.
    using Finish = std::function<void()>;
    /// A job must not throw.
    using Job = std::function<Finish(const std::stop_token&)>;

    LatestJob();
    ~LatestJob() override { cancel(); }

    void submit(Job job);
    /// No result of an earlier job is delivered after this.
    void cancel();
    /// Whether a job that was submitted has yet to be delivered or dropped.
    bool isBusy() const { return delivered_ != submitted_; }

    /// Lets a job that is under way have something done on the UI thread. It is not done once the job is stopped.
    void tell(const std::stop_token& stop, std::function<void()> news);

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
