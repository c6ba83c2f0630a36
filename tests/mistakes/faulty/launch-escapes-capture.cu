// The launch names no stream, so it cannot become part of the graph.
__global__ void nothing() {}
int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); // cause
#ifdef FIX
    nothing<<<1, 1, 0, stream>>>();
#else
    nothing<<<1, 1>>>(); // failed-call
#endif
    cudaGraph_t graph;
    cudaStreamEndCapture(stream, &graph);
}
