#pragma once

#include "core/gpu/gpu_records.h"

namespace gg {

using DriversGraph = std::shared_ptr<CUgraph_st>;

/// The graph of all that `queueWork` puts on the stream, and on those that branch from it. None of it runs.
DriversGraph captureGraph(CUstream stream, const std::function<void()>& queueWork);
/// Puts a graph into the one that the stream is capturing.
void queueCapturedGraph(CUgraph graph, CUstream stream);

/// Queues something on the stream, with the slots that it has asked for.
using GpuWork = std::function<void(CUstream stream, char* slots)>;

/// The work of one launch of a graph.
struct GraphDraft {
    struct Step {
        CUstream stream = nullptr;
        std::size_t slotsAt = 0;
        GpuWork work;
        std::optional<GpuRecords::Pending> record;
    };

    int stream = 0; ///< That it is launched on
    std::vector<Step> steps;
    std::size_t slotBytes = 0;
    bool isForOneLaunch = false;
};

/// A graph of probed kernels. Their slots are part of it, so each of its launches writes to the same ones.
class GpuGraph {
public:
    void build(const GraphDraft& draft, CUstream capturing);
    bool canRepeat() const { return canRepeat_; }
    void launch(CUstream stream) const;
    /// After a launch. Has the stream copy the slots to the records' own memory.
    void handOver(const GraphDraft& draft, CUstream stream, GpuRecords& records) const;

private:
    std::shared_ptr<CUgraphExec_st> executable_;
    Memory slots_;
    bool canRepeat_ = false;
};

} // namespace gg
