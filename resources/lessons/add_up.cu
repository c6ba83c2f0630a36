// Each thread adds 1 to its element, `rounds` times. Both pointers lead into the GPU's own memory, so the host has to
// copy `in` there before the launch, and `out` back after it.
__global__ void addUp(const float* in, float* out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = in[i];
    for (int round = 0; round < rounds; ++round) value += 1;
    out[i] = value;
}
