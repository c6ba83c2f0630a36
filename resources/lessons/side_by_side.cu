// Four launches that do not depend on each other, each too small to fill the GPU.
const int streamCount = 1;

__global__ void addUp(float* data, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = data[i];
    for (int round = 0; round < rounds; ++round) value += 1;
    data[i] = value;
}

int main() {
    const int launches = 4, piece = 24 * 32, n = launches * piece, rounds = 200000;
    float* data;
    cudaMalloc(&data, n * sizeof(float));
    cudaStream_t streams[streamCount];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, addUp); // Loads the kernel now, and not at its first launch
    cudaMemset(data, 0, n * sizeof(float));

    for (int k = 0; k < launches; ++k)
        addUp<<<piece / 32, 32, 0, streams[k % streamCount]>>>(data + k * piece, piece, rounds);

    static float results[n];
    cudaMemcpy(results, data, sizeof results, cudaMemcpyDeviceToHost);
    for (float result : results)
        if (result != rounds) return 1;
}
