__constant__ float table[1024];

// Each thread sums 256 entries of the table. The lanes of a warp start at `spread` different places.
__global__ void sumTable(float* out, int n, int spread) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int first = threadIdx.x % spread;
    float sum = 0;
    for (int k = 0; k < 256; ++k) sum += table[first + k];
    out[i] = sum;
}
