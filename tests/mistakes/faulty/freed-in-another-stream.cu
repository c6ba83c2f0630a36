// The memory goes back to its pool in one stream, while a kernel in another may still use it.
__global__ void fill(int* data) { data[threadIdx.x] = threadIdx.x; }
int main() {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    int* data;
    cudaMallocAsync(&data, 32 * sizeof(int), first);
    fill<<<1, 32, 0, first>>>(data); // cause
#ifdef FIX
    cudaFreeAsync(data, first);
#else
    cudaFreeAsync(data, second); // stream-race
#endif
    cudaDeviceSynchronize();
}
