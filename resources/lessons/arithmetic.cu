// Four sums that do not wait for each other, so even a few warps always have an instruction ready.
__global__ void fourSums(float* out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float a = 0, b = 0, c = 0, d = 0;
    for (int round = 0; round < rounds; ++round) {
        a += 1;
        b += 2;
        c += 3;
        d += 4;
    }
    out[i] = a + b + c + d;
}
