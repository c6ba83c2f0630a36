#include "check.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define IN_CLUSTERS_OF(...) __cluster_dims__(__VA_ARGS__)
#define WITH_CLUSTERS 1
#else
#define IN_CLUSTERS_OF(...)
#define WITH_CLUSTERS 0
#endif

// The first block of each cluster collects the numbers of all.
__device__ void sumBlockNumbers(int* sums) {
#if WITH_CLUSTERS
    __shared__ int sum;
    const auto cluster = cg::this_cluster();
    if (threadIdx.x == 0) sum = 0;
    cluster.sync();
    if (threadIdx.x == 0) atomicAdd(cluster.map_shared_rank(&sum, 0), int(cg::this_grid().block_rank()));
    cluster.sync();
    if (cluster.thread_rank() == 0) sums[cg::this_grid().cluster_rank()] = sum;
#endif
}

__global__ void IN_CLUSTERS_OF(2, 2) inSquares(int* sums) { sumBlockNumbers(sums); }
__global__ void inAny(int* sums) { sumBlockNumbers(sums); }

static cudaError_t launch(void (*kernel)(int*), dim3 grid, dim3 cluster, int* sums) {
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaLaunchConfig_t config = {.gridDim = grid, .blockDim = 40, .attrs = &size, .numAttrs = 1};
    return cudaLaunchKernelEx(&config, kernel, sums);
}

int main() {
    int hasClusters = 0;
    OK(cudaDeviceGetAttribute(&hasClusters, cudaDevAttrClusterLaunch, 0));
    if (!hasClusters) return verdict();

    int* sums = managed<int>(64);
    inSquares<<<dim3(4, 2), 40>>>(sums);
    OK(cudaDeviceSynchronize());
    EXPECT(sums[0] == 0 + 1 + 4 + 5 && sums[1] == 2 + 3 + 6 + 7);

    for (int size : {1, 2, 3, 8}) {
        OK(launch(inAny, 48, size, sums));
        OK(cudaDeviceSynchronize());
        FOR_ALL(i, 48 / size, sums[i] == i * size * size + size * (size - 1) / 2);
    }
    inAny<<<5, 40>>>(sums);
    OK(cudaDeviceSynchronize());
    FOR_ALL(i, 5, sums[i] == i);

    inSquares<<<dim3(3, 2), 40>>>(sums);
    FAILS_WITH(cudaGetLastError(), cudaErrorInvalidClusterSize);
    FAILS_WITH(launch(inAny, 10, 4, sums), cudaErrorInvalidClusterSize);
    FAILS_WITH(launch(inAny, 16, 16, sums), cudaErrorInvalidClusterSize);
    FAILS_WITH(launch(inSquares, 8, 8, sums), cudaErrorInvalidClusterSize);
    OK(cudaFree(sums));
    return verdict();
}
