// Four regions need different amounts of work, and only the GPU knows how much.
const bool launchesChildren = false;
const int regions = 4, mostItems = 1024;

__device__ int counts[regions] = {256, 1024, 512, 768};
__device__ float table[regions][mostItems];
__device__ int good;

__device__ float workOn(int item) {
    float value = item;
    for (int round = 0; round < 2000; ++round) value = 0.5f * value + 1;
    return value;
}

__global__ void child(float* results, int count) {
    int item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item < count) results[item] = workOn(item);
}

__global__ void check() {
    int region = threadIdx.x;
    if (table[region][counts[region] - 1] == 2) atomicAdd(&good, 1);
}

__global__ void parent() {
    int region = threadIdx.x, count = counts[region];
    if (launchesChildren)
        child<<<(count + 31) / 32, 32, 0, cudaStreamFireAndForget>>>(table[region], count);
    else
        for (int item = 0; item < count; ++item) table[region][item] = workOn(item);
    if (region == 0) check<<<1, regions, 0, cudaStreamTailLaunch>>>();
}

int main() {
    parent<<<1, regions>>>();
    int found = 0;
    cudaMemcpyFromSymbol(&found, good, sizeof found);
    return found != regions;
}
