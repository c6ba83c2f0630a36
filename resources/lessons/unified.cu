// One pointer serves both the host and the GPU, and the program copies nothing.
const bool prefetches = false;

__global__ void addUp(float* data, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = data[i];
    for (int round = 0; round < rounds; ++round) value += 1;
    data[i] = value;
}

int main() {
    const int n = 1 << 21, rounds = 16;
    float* data;
    cudaMallocManaged(&data, n * sizeof(float));
    for (int i = 0; i < n; ++i) data[i] = i % 1000;
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, addUp); // Loads the kernel now, and not at its first launch

    if (prefetches) cudaMemPrefetchAsync(data, n * sizeof(float), {cudaMemLocationTypeDevice, 0}, 0);
    addUp<<<n / 256, 256>>>(data, n, rounds);
    cudaDeviceSynchronize();

    for (int i = 0; i < n; ++i)
        if (data[i] != i % 1000 + rounds) return 1;
}
