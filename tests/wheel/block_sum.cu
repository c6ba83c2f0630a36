// Uses CUB, which checks that nvcc and the headers have one version, and prints the variables that it was given.
#include <cstdio>
#include <cub/block/block_reduce.cuh>

extern char** environ;

__global__ void sum(int* out) {
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ Reduce::TempStorage room;
    const int total = Reduce(room).Sum(threadIdx.x);
    if (threadIdx.x == 0) *out = total;
}

int main() {
    int* total = nullptr;
    cudaMallocManaged(&total, sizeof(int));
    sum<<<1, 64>>>(total);
    cudaDeviceSynchronize();
    std::printf("sum %d with the headers of CUDA %d\n", *total, CUDART_VERSION);
    for (char** variable = environ; *variable; ++variable) std::printf("given %s\n", *variable);
    cudaFree(total);
}
