#include "check.h"

__managed__ int total = 5;

struct Node {
    int value;
    Node* next;
};

__global__ void walk(Node* node) {
    for (; node; node = node->next) total += node->value++;
}

__global__ void twice(float* x, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] *= 2;
}

int main() {
    Node* list = nullptr;
    for (int k = 1; k <= 10; ++k) list = new (managed<Node>(1)) Node{k, list};
    total += 1;
    walk<<<1, 1>>>(list);
    OK(cudaDeviceSynchronize());
    EXPECT(total == 61 && list->next->value == 10);

    const int n = 1 << 16;
    float* x = managed<float>(n);
    for (int i = 0; i < n; ++i) x[i] = i;
    OK(cudaMemPrefetchAsync(x, n * sizeof *x, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
    twice<<<64, 256>>>(x, n);
    OK(cudaMemPrefetchAsync(x, n * sizeof *x, cudaMemLocation{cudaMemLocationTypeHost, 0}, 0));
    OK(cudaDeviceSynchronize());
    FOR_ALL(i, n, x[i] == 2 * i);
    OK(cudaFree(x));
    return verdict();
}
