// One thread follows a chain of indices. Each load waits for the one before, so the time is all latency.
__global__ void chase(const int* next, int* end, int loads) {
    int at = 0;
    for (int load = 0; load < loads; ++load) at = next[at];
    *end = at;
}
