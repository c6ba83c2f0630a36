// Four regions need different amounts of work, and only the GPU knows how much.
const bool launchesChildren = false;
const int regions = 4, mostItems = 2048;

__device__ float workOn(int item) {
    float value = item;
    for (int round = 0; round < 200; ++round) value = 0.5f * value + 1;
    return value;
}

__global__ void child(float* results, int count) {
    int item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item < count) results[item] = workOn(item);
}

__global__ void check(const float* results, const int* counts, int* good) {
    int region = threadIdx.x;
    if (results[region * mostItems + counts[region] - 1] == 2) atomicAdd(good, 1);
}

__global__ void parent(float* results, const int* counts, int* good) {
    int region = threadIdx.x, count = counts[region];
    float* own = results + region * mostItems;
    if (launchesChildren)
        child<<<(count + 255) / 256, 256, 0, cudaStreamFireAndForget>>>(own, count);
    else
        for (int item = 0; item < count; ++item) own[item] = workOn(item);
    if (region == 0) check<<<1, regions, 0, cudaStreamTailLaunch>>>(results, counts, good);
}

int main() {
    int sizes[regions] = {256, 2048, 512, 1024}, found = 0;
    float* results;
    int *counts, *good;
    cudaMalloc(&results, regions * mostItems * sizeof(float));
    cudaMalloc(&counts, sizeof sizes);
    cudaMalloc(&good, sizeof found);
    cudaMemcpy(counts, sizes, sizeof sizes, cudaMemcpyHostToDevice);
    cudaMemset(good, 0, sizeof found);

    parent<<<1, regions>>>(results, counts, good);

    cudaMemcpy(&found, good, sizeof found, cudaMemcpyDeviceToHost);
    cudaFree(results);
    cudaFree(counts);
    cudaFree(good);
    return found != regions;
}
