// Both streams join the capture, but nothing makes the second kernel wait for the first.
__global__ void fill(int* data) { data[threadIdx.x] = threadIdx.x; }
__global__ void mirror(const int* in, int* out) { out[threadIdx.x] = in[31 - threadIdx.x]; }
int main() {
    int *in, *out;
    cudaMalloc(&in, 32 * sizeof(int));
    cudaMalloc(&out, 32 * sizeof(int));
    cudaStream_t first, second;
    cudaEvent_t event;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&event);

    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, first);
    fill<<<1, 32, 0, first>>>(in); // cause
#ifdef FIX
    cudaEventRecord(event, first);
#endif
    cudaStreamWaitEvent(second, event);
    mirror<<<1, 32, 0, second>>>(in, out); // stream-race
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
    cudaGraph_t graph;
    cudaStreamEndCapture(first, &graph);

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph);
    for (int turn = 0; turn < 3; ++turn) cudaGraphLaunch(ready, first);
    cudaFree(in);
    cudaFree(out);
}
