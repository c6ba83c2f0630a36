#include <cooperative_groups.h>

#include <cstdio>

// Reverses the elements of each cluster. Each block reads those of the block opposite.
__global__ void mirror(const int* in, int* out) {
    __shared__ int part[32];
    auto cluster = cooperative_groups::this_cluster();
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = in[i];
    cluster.sync(); // All have written.
    int opposite = cluster.num_blocks() - 1 - cluster.block_rank();
    const int* theirs = cluster.map_shared_rank(part, opposite);
    out[i] = theirs[blockDim.x - 1 - t];
    cluster.sync(); // All have read.
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, 32 * sizeof(int));
    cudaMallocManaged(&out, 32 * sizeof(int));
    for (int i = 0; i < 32; ++i) in[i] = i;

    // <<<...>>> has no place for the size of a cluster.
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t launch = {.gridDim = 8, .blockDim = 4, .attrs = &size, .numAttrs = 1};
    cudaLaunchKernelEx(&launch, mirror, in, out);
    cudaDeviceSynchronize();

    for (int i = 0; i < 8; ++i) printf("%d ", out[i]);
    cudaFree(in);
    cudaFree(out);
}
