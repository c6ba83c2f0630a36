#include "check.h"

#include <thread>

__global__ void step(int* cells) { ++cells[blockIdx.x * blockDim.x + threadIdx.x]; }

int main() {
    int* cells = onDevice<int>(256);
    const auto work = [](int* own) {
        for (int k = 0; k < 5000; ++k) step<<<4, 32, 0, cudaStreamPerThread>>>(own);
        cudaStreamSynchronize(cudaStreamPerThread);
    };
    std::thread other(work, cells + 128);
    work(cells);
    other.join();
    EXPECT(fetched(cells) == 5000 && fetched(cells + 255) == 5000);
    return verdict();
}
