#include "check.h"

__global__ void hello() { printf("Hello from thread %d of block %d\n", threadIdx.x, blockIdx.x); }

int main() {
    hello<<<1, 2>>>();
    puts("Hello from the host");
    OK(cudaDeviceSynchronize());
    OK(cudaDeviceReset());
    return verdict();
}
