// Tiles of several warps, in blocks of 256 threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void wideTiles(int* out) {
    __shared__ cg::block_tile_memory<256> scratch; // Only GPUs before Ampere use it.
    __shared__ int values[256];
    const auto block = cg::this_thread_block(scratch);
    const auto pair = cg::tiled_partition<64>(block);
    const auto half = cg::tiled_partition<128>(block);
    const int t = threadIdx.x;
    values[t] = t;
    pair.sync();
    out[blockIdx.x * 256 + t] = (values[t ^ 32] == (t ^ 32)) &
                                (cg::reduce(pair, t, cg::plus<int>()) == t / 64 * 4096 + 2016) &
                                (cg::inclusive_scan(half, 1) == t % 128 + 1) &
                                (half.shfl(t, 70) == t / 128 * 128 + 70) & (pair.any(t == 100) == (t / 64 == 1));
}
