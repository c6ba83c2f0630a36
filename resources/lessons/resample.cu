// Each thread reads the image a little to the right of its own pixel, whose centre lies at x + 0.5.
__global__ void shift(cudaTextureObject_t image, float* out, int n, float distance) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) out[y * n + x] = tex2D<float>(image, x + 0.5f + distance, y + 0.5f);
}
