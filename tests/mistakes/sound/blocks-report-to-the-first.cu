// Blocks leave their cluster early, but only the first one's shared memory is used by others, and that one stays.
#include <cooperative_groups.h>

#include <cstdio>
__global__ void sum_blocks(int* total) {
#if __CUDA_ARCH__ >= 900
    __shared__ int inbox[4];
    auto cluster = cooperative_groups::this_cluster();
    cluster.sync();
    if (threadIdx.x == 0) cluster.map_shared_rank(inbox, 0)[cluster.block_rank()] = blockIdx.x;
    cluster.barrier_arrive();
    if (cluster.block_rank() != 0) return;
    cluster.barrier_wait();
    if (threadIdx.x < 4) atomicAdd(total, inbox[threadIdx.x]);
#endif
}
int main() {
    int *total, result = 0, has_clusters = 0;
    cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0);
    if (!has_clusters) return 0;
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {4, 1, 1};
    cudaLaunchConfig_t launch = {.gridDim = 16, .blockDim = 32, .attrs = &size, .numAttrs = 1};
    cudaLaunchKernelEx(&launch, sum_blocks, total);
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    printf("total %d (want 120)\n", result);
    cudaFree(total);
    return result != 120;
}
