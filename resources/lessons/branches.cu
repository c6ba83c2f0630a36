// A graph is built here node by node, and each node names those that it must wait for.
#include <initializer_list>

const bool rightWaitsForLeft = true;
const int n = 2048;

__device__ void addOften(float* value) {
    float sum = *value;
    for (int round = 0; round < 8000; ++round) sum += 1;
    *value = sum;
}

__device__ int own() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void prepare(float* data) { data[own()] = data[n + own()] = 0; }
__global__ void left(float* data) { addOften(&data[own()]); }
__global__ void right(float* data) { addOften(&data[n + own()]); }
__global__ void combine(float* data) { data[own()] += data[n + own()]; }

cudaGraph_t graph;
float* data;

cudaGraphNode_t add(void (*kernel)(float*), std::initializer_list<cudaGraphNode_t> after) {
    void* arguments[] = {&data};
    cudaKernelNodeParams launch = {(void*)kernel, n / 32, 32, 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, after.begin(), after.size(), &launch);
    return node;
}

int main() {
    cudaMalloc(&data, 2 * n * sizeof(float));
    cudaGraphCreate(&graph, 0);
    cudaGraphNode_t prepared = add(prepare, {});
    cudaGraphNode_t leftDone = add(left, {prepared});
    cudaGraphNode_t rightDone = add(right, {rightWaitsForLeft ? leftDone : prepared});
    add(combine, {leftDone, rightDone});

    cudaGraphExec_t ready;
    cudaGraphInstantiate(&ready, graph);
    for (int turn = 0; turn < 3; ++turn) cudaGraphLaunch(ready, 0);

    float first;
    cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(data);
    return first != 16000;
}
