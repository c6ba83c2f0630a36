// Each block takes the numbers of the next in its cluster, but nothing keeps that block alive until it has.
#include <cooperative_groups.h>

#include <cstdio>
__global__ void take_from_next(int* out) {
#if __CUDA_ARCH__ >= 900
    __shared__ int own[32];
    auto cluster = cooperative_groups::this_cluster();
    int i = blockIdx.x * 32 + threadIdx.x, next = (cluster.block_rank() + 1) % 4;
    own[threadIdx.x] = i;
    cluster.sync();
    out[i] = cluster.map_shared_rank(own, next)[threadIdx.x]; // absent-block
#ifdef FIX
    cluster.sync();
#endif
#endif
}
int main() {
    int *out, first = 0, has_clusters = 0;
    cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0);
    if (!has_clusters) return 0;
    cudaMalloc(&out, 512 * sizeof(int));
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {4, 1, 1};
    cudaLaunchConfig_t launch = {.gridDim = 16, .blockDim = 32, .attrs = &size, .numAttrs = 1};
    cudaLaunchKernelEx(&launch, take_from_next, out);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("first %d (want 32)\n", first);
    cudaFree(out);
    return first != 32;
}
