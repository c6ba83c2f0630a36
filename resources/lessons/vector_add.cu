// Each thread adds one pair of elements.
__global__ void vectorAdd(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The last block may reach past the end of the data.
    if (i < n) c[i] = a[i] + b[i];
}
