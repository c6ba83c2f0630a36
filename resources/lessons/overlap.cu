// Copies data in, works on it and copies it out, a piece at a time. The pieces take turns among the streams.
const int streamCount = 1;

__global__ void addUp(float* data, int n, int rounds) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float value = data[i];
        for (int round = 0; round < rounds; ++round) value += 1;
        data[i] = value;
    }
}

int main() {
    const int pieces = 4, piece = 1 << 20, n = pieces * piece, rounds = 128;
    const int blocks = 8; // With so few blocks, the kernel takes about as long as the copies.
    float *onHost, *onDevice;
    cudaMallocHost(&onHost, n * sizeof(float)); // Only pinned memory is copied while the host goes on.
    cudaMalloc(&onDevice, n * sizeof(float));
    for (int i = 0; i < n; ++i) onHost[i] = i % 1000;
    cudaStream_t streams[streamCount];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, addUp); // Loads the kernel now, and not at its first launch

    for (int k = 0; k < pieces; ++k) {
        cudaStream_t stream = streams[k % streamCount];
        float *host = onHost + k * piece, *device = onDevice + k * piece;
        cudaMemcpyAsync(device, host, piece * sizeof(float), cudaMemcpyHostToDevice, stream);
        addUp<<<blocks, 1024, 0, stream>>>(device, piece, rounds);
        cudaMemcpyAsync(host, device, piece * sizeof(float), cudaMemcpyDeviceToHost, stream);
    }
    cudaDeviceSynchronize();

    for (int i = 0; i < n; ++i)
        if (onHost[i] != i % 1000 + rounds) return 1;
}
