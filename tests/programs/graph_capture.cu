// Graphs that are captured from streams, launched again and again, and updated.
#include "check.h"

constexpr int n = 256;

__global__ void add(int* data, int value) { data[threadIdx.x] += value; }
__global__ void multiply(const int* a, const int* b, int* product) {
    product[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x];
}

cudaStream_t stream, other;
cudaEvent_t forked, joined;
int *a, *b, *product, *onHost, sum;

void addUp(void*) { sum += onHost[n - 1]; }

cudaGraph_t diamond(int value) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(b, 0, n * sizeof(int), stream));
    OK(cudaEventRecord(forked, stream));
    OK(cudaStreamWaitEvent(other, forked));
    add<<<1, n, 0, stream>>>(a, 1);
    add<<<1, n, 0, other>>>(b, value);
    OK(cudaEventRecord(joined, other));
    OK(cudaStreamWaitEvent(stream, joined));
    multiply<<<1, n, 0, stream>>>(a, b, product);
    OK(cudaMemcpyAsync(onHost, product, n * sizeof(int), cudaMemcpyDeviceToHost, stream));
    OK(cudaLaunchHostFunc(stream, addUp, nullptr));
    cudaStreamCaptureStatus status;
    OK(cudaStreamIsCapturing(other, &status));
    EXPECT(status == cudaStreamCaptureStatusActive);
    OK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

template <class Misuse> void spoil(Misuse misuse, cudaError_t atEnd = cudaErrorStreamCaptureInvalidated) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    misuse();
    FAILS_WITH(cudaStreamEndCapture(stream, &graph), atEnd);
}

int main() {
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamCreate(&other));
    OK(cudaEventCreate(&forked));
    OK(cudaEventCreate(&joined));
    a = onDevice<int>(n), b = onDevice<int>(n), product = onDevice<int>(n);
    OK(cudaMallocHost(&onHost, n * sizeof(int)));

    cudaGraph_t graph = diamond(10);
    size_t nodes, edges;
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
    EXPECT(nodes == 6 && edges == 6 && fetched(a) == 0);

    cudaGraphExec_t ready;
    OK(cudaGraphInstantiate(&ready, graph));
    OK(cudaGraphDestroy(graph));
    for (int turn = 0; turn < 4; ++turn) OK(cudaGraphLaunch(ready, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(sum == 10 + 20 + 30 + 40);

    cudaGraphExecUpdateResultInfo outcome;
    OK(cudaGraphExecUpdate(ready, diamond(1000), &outcome));
    OK(cudaGraphLaunch(ready, 0));
    OK(cudaDeviceSynchronize());
    EXPECT(sum == 5100);

    // This graph allocates and frees its own memory.
    int* own;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&own, n * sizeof(int), stream));
    multiply<<<1, n, 0, stream>>>(a, a, own);
    multiply<<<1, n, 0, stream>>>(own, a, product);
    OK(cudaFreeAsync(own, stream));
    OK(cudaMemcpyAsync(&sum, product, sizeof sum, cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    FAILS_WITH(cudaGraphExecUpdate(ready, graph, &outcome), cudaErrorGraphExecUpdateFailure);
    EXPECT(outcome.result != cudaGraphExecUpdateSuccess);
    OK(cudaGraphExecDestroy(ready));
    OK(cudaGraphInstantiate(&ready, graph));
    for (int turn = 0; turn < 3; ++turn) OK(cudaGraphLaunch(ready, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(sum == 125);

    FAILS_WITH(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal),
               cudaErrorStreamCaptureUnsupported);
    FAILS_WITH(cudaStreamEndCapture(stream, &graph), cudaErrorIllegalState);
    spoil([] { FAILS_WITH(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported); });
    spoil([] { FAILS_WITH(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported); });
    spoil([&] { FAILS_WITH(cudaMalloc(&own, 4), cudaErrorStreamCaptureUnsupported); });
    spoil([] { FAILS_WITH(cudaMemcpy(&sum, a, 4, cudaMemcpyDeviceToHost), cudaErrorStreamCaptureImplicit); });
    spoil([] {
        add<<<1, n>>>(a, 1);
        FAILS_WITH(cudaGetLastError(), cudaErrorStreamCaptureImplicit);
    });
    spoil(
        [] {
            OK(cudaEventRecord(forked, stream));
            OK(cudaStreamWaitEvent(other, forked));
            add<<<1, n, 0, other>>>(a, 1);
        },
        cudaErrorStreamCaptureUnjoined);
    EXPECT(fetched(a) == 5);
    return verdict();
}
