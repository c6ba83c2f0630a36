#include "check.h"

__global__ void countSlowly(volatile int* cell, int rounds) {
    for (int k = 0; k < rounds; ++k) *cell = *cell + 1;
}

int main() {
    const int tasks = 300, rounds = 2000;
    int* cells = managed<int>(tasks);
    for (int task = 0; task < tasks; ++task) cells[task] = task;
    for (int task = 0; task < tasks; ++task) {
        cudaStream_t stream;
        OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        countSlowly<<<1, 1, 0, stream>>>(cells + task, rounds);
        OK(cudaStreamDestroy(stream)); // Its kernel has yet to end.
    }
    OK(cudaDeviceSynchronize());
    FOR_ALL(task, tasks, cells[task] == task + rounds);
    return verdict();
}
