// Each round has six small kernels, and the program does five rounds.
const bool usesGraph = false;
const int n = 32768, rounds = 5;

__global__ void grow(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] += 3; }
__global__ void shrink(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] -= 1; }

void queueRound(float* data, cudaStream_t stream) {
    for (int pair = 0; pair < 3; ++pair) {
        grow<<<n / 256, 256, 0, stream>>>(data);
        shrink<<<n / 256, 256, 0, stream>>>(data);
    }
}

int main() {
    float *data, first;
    cudaMalloc(&data, n * sizeof(float));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(data, 0, n * sizeof(float), stream);

    if (usesGraph) {
        cudaGraph_t round;
        cudaGraphExec_t ready;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        queueRound(data, stream); // Nothing runs yet.
        cudaStreamEndCapture(stream, &round);
        cudaGraphInstantiate(&ready, round);
        for (int turn = 0; turn < rounds; ++turn) cudaGraphLaunch(ready, stream);
    } else {
        for (int turn = 0; turn < rounds; ++turn) queueRound(data, stream);
    }

    cudaMemcpyAsync(&first, data, sizeof first, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    cudaFree(data);
    return first != 6 * rounds;
}
