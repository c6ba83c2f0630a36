// Each thread adds one element of two n x n matrices. x picks the column, so a warp reads along a row.
__global__ void matrixAdd(const float* a, const float* b, float* c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n) c[row * n + column] = a[row * n + column] + b[row * n + column];
}
