// Nothing here names a GPU. The compiler turns it into PTX, and ptxas turns that into one GPU's machine code.
__global__ void scale(const float* x, float* y, int n, float a, float b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i];
}
