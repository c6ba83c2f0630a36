#include "check.h"

#include <vector>

__global__ void reduce(const int* in, int* out, int n) {
    extern __shared__ int partial[];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[threadIdx.x] = i < n ? in[i] : 0;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

int main() {
    const std::vector<int> threes(100000, 3);
    int *in = onDevice(threes.size(), threes.data()), *out = onDevice<int>(1000);
    for (int n = threes.size(); n > 1; n = (n + 127) / 128, std::swap(in, out))
        reduce<<<(n + 127) / 128, 128, 128 * sizeof(int)>>>(in, out, n);
    EXPECT(fetched(in) == 300000);

    // More than 48 KiB must be opted into.
    reduce<<<1, 128, 60000>>>(out, in, 0);
    FAILS_WITH(cudaGetLastError(), cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(reduce, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    reduce<<<1, 128, 60000>>>(out, in, 0);
    EXPECT(fetched(in) == 0);
    return verdict();
}
