// A line that ends in the name of a finding must get it. Each kernel but the first runs in blocks of 64 threads.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__device__ int linear(dim3 index, dim3 size) { return (index.z * size.y + index.y) * size.x + index.x; }

// Writes 1 for each block that is told its place rightly, and finds each of the others at its rank.
__global__ void places(int* out) {
    __shared__ dim3 own;
    const auto cluster = cg::this_cluster();
    const auto grid = cg::this_grid();
    const dim3 size = cluster.dim_blocks(), outer = grid.cluster_index(), inner = cluster.block_index();
    own = inner;
    cluster.sync();
    bool isRight = blockIdx.x == outer.x * size.x + inner.x && blockIdx.y == outer.y * size.y + inner.y &&
                   blockIdx.z == outer.z * size.z + inner.z && cluster.block_rank() == linear(inner, size) &&
                   grid.num_clusters() * cluster.num_blocks() == grid.num_blocks();
    for (int rank = 0; rank < cluster.num_blocks(); ++rank) {
        const dim3* theirs = cluster.map_shared_rank(&own, rank);
        isRight = isRight && linear(*theirs, size) == rank && cluster.query_shared_rank(theirs) == rank &&
                  __isClusterShared(theirs) && !__isGlobal(theirs);
    }
    out[linear(blockIdx, gridDim)] = isRight;
    cluster.sync();
}

__global__ void __cluster_dims__(4) rotate(const int* in, int* out) {
    __shared__ int part[64];
    const auto cluster = cg::this_cluster();
    const int i = blockIdx.x * 64 + threadIdx.x;
    part[threadIdx.x] = in[i];
    cluster.sync();
    const int* next = cluster.map_shared_rank(part, (cluster.block_rank() + 1) % 4);
    const int* own = cluster.map_shared_rank(part, cluster.block_rank());
    out[i] = next[threadIdx.x] + 0 * own[0];
    cluster.sync();
}

// The lanes of a warp count into the bins of different blocks.
__global__ void histogram(const int* in, int* out) {
    extern __shared__ int bins[];
    const auto cluster = cg::this_cluster();
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    cluster.sync();
    const int bin = in[blockIdx.x * 64 + threadIdx.x] % (8 * cluster.num_blocks());
    atomicAdd(cluster.map_shared_rank(bins, bin / 8) + bin % 8, 1);
    cluster.sync();
    if (threadIdx.x < 8) atomicAdd(&out[8 * cluster.block_rank() + threadIdx.x], bins[threadIdx.x]);
}

// Each round hands a value on, with work between arriving and waiting.
__global__ void relay(const int* in, int* out) {
    __shared__ int inbox[2][64];
    const auto cluster = cg::this_cluster();
    const int t = threadIdx.x;
    int value = in[blockIdx.x * 64 + t], rounds = 0;
    cluster.sync();
    while (rounds < cluster.num_blocks()) {
        *cluster.map_shared_rank(&inbox[rounds % 2][t], (cluster.block_rank() + 1) % cluster.num_blocks()) = value;
        auto token = cluster.barrier_arrive();
        const int side = rounds++ % 2;
        cluster.barrier_wait(static_cast<decltype(token)&&>(token));
        value = inbox[side][63 - t] + 1;
    }
    out[blockIdx.x * 64 + t] = value - rounds;
}

// The cluster's barrier orders global memory too.
__global__ void throughGlobal(int* in, int* out) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    in[i] = i;
    cg::this_cluster().sync();
    out[i] = in[i ^ 64];
}

__global__ void beyondTheCluster(int* in, int* out) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    in[i] = i + 1;
    cg::this_cluster().sync();
    out[i] = in[i ^ 256]; // global-race
}

__global__ void onlyBlockBarrier(const int* in, int* out) {
    __shared__ int part[64];
    const auto cluster = cg::this_cluster();
    cluster.sync();
    part[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(part, cluster.block_rank() ^ 1)[0]; // shared-race
    cluster.sync();
}

__global__ void writesTooEarly(const int* in, int* out) {
    __shared__ int part[64];
    const auto cluster = cg::this_cluster();
    cluster.map_shared_rank(part, cluster.block_rank() ^ 1)[threadIdx.x] = in[threadIdx.x]; // absent-block
    cluster.sync();
    out[blockIdx.x * 64 + threadIdx.x] = part[threadIdx.x];
}

__global__ void leavesTooEarly(const int* in, int* out) {
    __shared__ int part[64];
    const auto cluster = cg::this_cluster();
    part[threadIdx.x] = in[threadIdx.x];
    cluster.sync();
    if (cluster.block_rank() == 0) out[blockIdx.x] = *cluster.map_shared_rank(part, 3); // absent-block
}

__global__ void rankTooHigh(const int* in, int* out) {
    __shared__ int part[64];
    const auto cluster = cg::this_cluster();
    part[threadIdx.x] = in[threadIdx.x];
    cluster.sync();
    out[blockIdx.x * 64 + threadIdx.x] = *cluster.map_shared_rank(part, cluster.block_rank() + 1); // out-of-bounds
    cluster.sync();
}

__global__ void __launch_bounds__(64, 1, 2) atMostPairs(const int* in, int* out) {}
