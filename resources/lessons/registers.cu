#ifndef REGISTERS
#define REGISTERS 128
#endif

// Each thread keeps 64 running sums. They stay in registers for as long as the compiler may use that many.
__global__ void __maxnreg__(REGISTERS) manySums(float* out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sums[64];
#pragma unroll
    for (int k = 0; k < 64; ++k) sums[k] = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int k = 0; k < 64; ++k) sums[k] += k;
    }
    float total = 0;
#pragma unroll
    for (int k = 0; k < 64; ++k) total += sums[k];
    out[i] = total;
}
