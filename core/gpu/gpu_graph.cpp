#include "core/gpu/gpu_graph.h"

namespace gg {

DriversGraph captureGraph(CUstream stream, const std::function<void()>& queueWork) {
    CUgraph graph = nullptr;
    GG_CUDA(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_RELAXED);
    try {
        queueWork();
    } catch (...) {
        if (driver().cuStreamEndCapture(stream, &graph) == CUDA_SUCCESS) driver().cuGraphDestroy(graph);
        throw;
    }
    GG_CUDA(cuStreamEndCapture, stream, &graph);
    return {graph, driver().cuGraphDestroy};
}

void queueCapturedGraph(CUgraph graph, CUstream stream) {
    CUstreamCaptureStatus status{};
    CUgraph outer = nullptr;
    const CUgraphNode* before = nullptr;
    std::size_t count = 0;
    GG_CUDA(cuStreamGetCaptureInfo, stream, &status, nullptr, &outer, &before, nullptr, &count);
    CUgraphNode node = nullptr;
    GG_CUDA(cuGraphAddChildGraphNode, &node, outer, before, count, graph);
    GG_CUDA(cuStreamUpdateCaptureDependencies, stream, &node, nullptr, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES);
}

void GpuGraph::build(const GraphDraft& draft, CUstream capturing) {
    if (slots_.size < draft.slotBytes) {
        slots_ = allocateOnGpu(draft.slotBytes);
        GG_CUDA(cuMemsetD8Async, std::bit_cast<CUdeviceptr>(slots_.pointer.get()), 0, slots_.size, capturing);
        GG_CUDA(cuStreamSynchronize, capturing);
    }
    const DriversGraph graph = captureGraph(capturing, [&] {
        for (const auto& step : draft.steps) step.work(step.stream, slots_.pointer.get() + step.slotsAt);
    });
    canRepeat_ = !draft.isForOneLaunch;
    CUgraphExecUpdateResultInfo whyNot{};
    if (executable_ && driver().cuGraphExecUpdate(executable_.get(), graph.get(), &whyNot) == CUDA_SUCCESS) return;
    CUgraphExec executable = nullptr;
    GG_CUDA(cuGraphInstantiate, &executable, graph.get(), 0);
    executable_.reset(executable, driver().cuGraphExecDestroy);
}

void GpuGraph::launch(CUstream stream) const { GG_CUDA(cuGraphLaunch, executable_.get(), stream); }

void GpuGraph::handOver(const GraphDraft& draft, CUstream stream, GpuRecords& records) const {
    if (draft.slotBytes == 0) return;
    char* const copy = records.takeSlots(draft.slotBytes);
    GG_CUDA(cuMemcpyAsync, std::bit_cast<CUdeviceptr>(copy), std::bit_cast<CUdeviceptr>(slots_.pointer.get()),
            draft.slotBytes, stream);
    for (const auto& step : draft.steps) {
        if (!step.record) continue;
        GpuRecords::Pending pending = *step.record;
        pending.address = copy + step.slotsAt;
        pending.given = slots_.pointer.get() + step.slotsAt;
        records.add(std::move(pending));
    }
}

} // namespace gg
