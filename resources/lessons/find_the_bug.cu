// This kernel has two mistakes. Neither makes it fault.
__global__ void multiply(const float* a, const float* b, float* c, int n) {
    __shared__ float tileOfA[4][4];
    __shared__ float tileOfB[4][4];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * 4 + x;
    int row = blockIdx.y * 4 + y;

    float sum = 0;
    for (int start = 0; start < n; start += 4) {
        tileOfA[y][x] = a[row * n + start + x];
        tileOfB[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 4; ++k) {
            sum = tileOfA[y][k] * tileOfB[x][k];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// Slow, but plainly right.
__global__ void plain(const float* a, const float* b, float* c, int n) {
    int column = blockIdx.x * 4 + threadIdx.x;
    int row = blockIdx.y * 4 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
