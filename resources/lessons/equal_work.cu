// Every warp of every block does the same work: it follows `steps` links, and waits for each.
__global__ void followLinks(const int* next, int* ends, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int at = i / 32 * 8;
    for (int step = 0; step < steps; ++step) at = next[at];
    ends[i] = at;
}
