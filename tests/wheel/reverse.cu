__global__ void reverse(int* a) {
    __shared__ int tile[2][2];
    const int i = threadIdx.x;
    tile[i / 2][i % 2] = a[i];
    __syncthreads();
    a[i] = tile[1 - i / 2][1 - i % 2];
}
