#include "check.h"

__global__ void spin(float* out, int rounds) {
    float value = threadIdx.x;
    for (int k = 0; k < rounds; ++k) value = value * 0.5f + 1;
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

// Two kernels that each fill a fraction of the GPU, with or without the default stream between them.
static float millisecondsFor(cudaStream_t first, cudaStream_t second, bool isInterrupted, float* out) {
    cudaEvent_t start, stop;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
    OK(cudaEventRecord(start));
    spin<<<100, 32, 0, first>>>(out, 100000);
    if (isInterrupted) spin<<<1, 1>>>(out + 6400, 1);
    spin<<<100, 32, 0, second>>>(out + 3200, 100000);
    OK(cudaEventRecord(stop));
    OK(cudaEventSynchronize(stop));
    float milliseconds;
    OK(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds;
}

int main() {
    float* out = onDevice<float>(6401);
    cudaStream_t first, second;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreate(&second));
    const float inTurn = millisecondsFor(first, second, true, out),
                together = millisecondsFor(first, second, false, out);
    EXPECT(together < 0.8 * inTurn);
    EXPECT(fetched(out + 6399) == 2);
    return verdict();
}
