#include <cooperative_groups.h>

// Each block reads what the next one wrote before the whole grid met.
__global__ void rotate(int* first, int* second) {
    first[blockIdx.x] = blockIdx.x;
    cooperative_groups::this_grid().sync();
    second[blockIdx.x] = first[(blockIdx.x + 1) % gridDim.x];
}
