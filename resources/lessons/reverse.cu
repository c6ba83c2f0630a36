// Each thread sums its block's data up to its own element. The block then writes those sums in reverse order, so its
// threads have to hand them to each other in shared memory.
__global__ void reversedSums(const int* in, int* out) {
    __shared__ int sums[1024];
    int first = blockIdx.x * blockDim.x;
    int sum = 0;
    for (int k = 0; k <= threadIdx.x; ++k) sum += in[first + k];
    sums[threadIdx.x] = sum;
    __syncthreads();
    out[first + threadIdx.x] = sums[blockDim.x - 1 - threadIdx.x];
}
