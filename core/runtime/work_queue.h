#pragma once

#include "core/runtime/checks/checker.h"
#include "core/runtime/snapshots.h"
#include "core/runtime/task.h"

namespace gg::runtime {

/// Where a task is queued, and what the trace is to say of that.
struct Placement {
    int stream = 0;
    std::string streamName;
    SourceLine place;
    std::optional<GraphPlace> node;
    int branchStream = 0; ///< A node runs on this in place of `stream`.
    bool isRepeat = false;
};

/// Numbers the program's tasks, and hands them to the device, the checks and the log. It does the same for the grids
/// that kernels launch.
class WorkQueue {
public:
    WorkQueue(const capture::Setup& setup, Streams& streams, Checker& checker, Snapshots& snapshots)
        : setup_(setup), streams_(streams), checker_(checker), snapshots_(snapshots) {}

    void add(const Task& task, const Placement& placement);
    /// Notes the grids that a GPU's kernels have launched.
    void addRecorded(Collected& collected);
    std::int64_t count() const { return count_; }

private:
    /// A grid that launches others. They count as its own work in the order of the streams.
    struct Ancestor {
        Work work;
        int stream = 0;
        const Function* kernel = nullptr;
        Shape shape;
    };

    void run(const CopyTask& task, Work work, capture::Queued queued);
    void run(const LibraryWork& library, Work work, capture::Queued queued);
    /// Returns what a simulated kernel has queued.
    std::vector<QueuedChild> launch(const Function& kernel, KernelCall call, const Work& work, capture::Queued queued,
                                    bool mayKeepMemory);
    void runChildren(const Ancestor& ancestor, std::vector<QueuedChild> children);
    capture::QueuedLaunch describe(const Function& kernel, const Shape& shape) const;
    RuntimeAnswers answersFor(const Function& parent, const Shape& shape);
    /// Tells of a launch by a kernel that fails, and returns its error. On a GPU that is known already.
    int checkChild(const ChildLaunch& launch, const Function& parent, const Shape& parentShape, int knownError);

    const capture::Setup& setup_;
    Streams& streams_;
    Checker& checker_;
    Snapshots& snapshots_;
    std::int64_t count_ = 0;
    std::map<std::int64_t, Ancestor> ancestors_; ///< On a GPU, until their children have been collected
};

} // namespace gg::runtime
