// Every thread of every block does the same work: it counts to `steps`.
__global__ void count(float* counts, int steps) {
    float count = 0;
    for (int step = 0; step < steps; ++step) count += 1;
    counts[blockIdx.x * blockDim.x + threadIdx.x] = count;
}
