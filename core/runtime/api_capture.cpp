// Capturing the work of streams in a graph.
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

void requireCaptureMode(cudaStreamCaptureMode mode) {
    requireValue(mode <= cudaStreamCaptureModeRelaxed, "{} is not a mode of capture", static_cast<int>(mode));
}

void beginCapture(Runtime& it, cudaStream_t handle, Captures::Capture capture, std::vector<Node*> tips) {
    requireCaptureMode(capture.mode);
    const Runtime::Stream& stream = it.streamOf(handle);
    capture.place = it.site().place;
    it.captures.begin(stream.number, stream.isBlocking(), std::move(capture), std::move(tips));
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return call([&](Runtime& it) {
        auto graph = std::make_unique<Graph>();
        beginCapture(it, stream, {graph.get(), std::move(graph), mode}, {});
    });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData*, size_t count, cudaStreamCaptureMode mode) {
    return call([&](Runtime& it) {
        beginCapture(it, stream, {&Graph::at(graph), nullptr, mode}, Graph::at(graph).nodesAt(after, count));
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return call([&](Runtime& it) {
        if (graph) *graph = nullptr;
        const auto capture = it.captures.end(it.streamOf(stream).number);
        if (graph) *graph = capture->graph->handle();
        if (capture->owned) it.graphs.keep(std::move(capture->owned));
    });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return callWithoutDevice([&] {
        requireCaptureMode(result(mode));
        std::swap(*mode, Captures::threadsMode());
    });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** tips, const cudaGraphEdgeData** edges,
                                     size_t* count) {
    return call([&](Runtime& it) {
        Captures::Member* member = it.captures.memberOf(it.streamOf(stream).number);
        result(status) = cudaStreamCaptureStatusNone;
        if (!member) return;
        const auto capture = member->capture.lock();
        *status = capture->isSpoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
        member->lentTips.clear();
        for (const Node* tip : member->tips) member->lentTips.push_back(tip->handle());
        member->lentEdges.resize(member->tips.size());
        if (id) *id = capture->id;
        if (graph) *graph = capture->graph->handle();
        if (tips) *tips = member->lentTips.data();
        if (edges) *edges = member->lentEdges.data();
        if (count) *count = member->tips.size();
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return callAs(__func__, [&] { return cudaStreamGetCaptureInfo(stream, status); });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* tips, const cudaGraphEdgeData*,
                                                size_t count, unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, cudaStreamSetCaptureDependencies);
        const Runtime::Stream& own = it.streamOf(stream);
        Captures::Member* member = it.captures.memberOf(own.number);
        require(member != nullptr, cudaErrorIllegalState, "the stream is not being captured");
        const Captures::Position given{member->capture, member->capture.lock()->graph->nodesAt(tips, count)};
        if (flags == cudaStreamSetCaptureDependencies) member->tips.clear();
        it.captures.join(own.number, own.isBlocking(), given);
    });
}
