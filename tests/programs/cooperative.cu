#include "check.h"

#include <cooperative_groups.h>

__global__ void rotate(int* data, int* out) {
    const auto grid = cooperative_groups::this_grid();
    data[grid.thread_rank()] = grid.thread_rank();
    grid.sync();
    out[grid.thread_rank()] = data[(grid.thread_rank() + 64) % grid.size()];
}

int main() {
    int *data = onDevice<int>(512), *out = managed<int>(512);
    void* arguments[] = {&data, &out};
    OK(cudaLaunchCooperativeKernel((void*)rotate, 8, 64, arguments));
    OK(cudaDeviceSynchronize());
    FOR_ALL(i, 512, out[i] == (i + 64) % 512);
    FAILS_WITH(cudaLaunchCooperativeKernel((void*)rotate, 100000, 64, arguments), cudaErrorCooperativeLaunchTooLarge);
    return verdict();
}
