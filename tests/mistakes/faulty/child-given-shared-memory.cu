// A child grid has shared memory of its own, and cannot reach its parent's.
__global__ void child(int* data) { data[threadIdx.x] = 1; }
__device__ __noinline__ int* choose(int* global, int* shared, bool isSmall) { return isSmall ? shared : global; }
__global__ void parent(int* data, bool isSmall) {
    __shared__ int tile[32];
    child<<<1, 32>>>(choose(data, tile, isSmall)); // out-of-bounds
}
int main() {
    int* data;
    cudaMalloc(&data, 32 * sizeof(int));
#ifdef FIX
    parent<<<1, 1>>>(data, false);
#else
    parent<<<1, 1>>>(data, true);
#endif
    cudaFree(data);
}
