// Each thread counts up to its own limit, one step at a time. A block stays on its SM until its slowest thread is done.
__global__ void countUp(const int* limits, float* counts, int n, float step) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float count = 0;
    for (int k = 0; k < limits[i]; ++k) count += step;
    counts[i] = count;
}
