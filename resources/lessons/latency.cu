// Each load gives the index of the next, so a warp spends its time waiting for memory.
__global__ void followLinks(const int* next, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int at = i;
    for (int link = 0; link < 16; ++link) at = next[at];
    out[i] = at;
}
