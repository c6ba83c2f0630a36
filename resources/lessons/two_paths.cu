// Threads take turns, `group` at a time, between two paths of the same length.
__global__ void twoPaths(float* out, int n, int group, int rounds, float one) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = 1;
    if (i / group % 2 == 0) {
        for (int round = 0; round < rounds; ++round) value += one;
    } else {
        for (int round = 0; round < rounds; ++round) value *= one;
    }
    out[i] = value;
}
