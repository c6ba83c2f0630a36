// Kernels that launch kernels, in each kind of stream.
#include "check.h"

__global__ void clear(int* data) { data[threadIdx.x] = 0; }
__global__ void append(int* digits, int digit) { *digits = 10 * *digits + digit; }
__global__ void count(int* counter) { atomicAdd(counter, 1); }

__global__ void inOrder(int* digits) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 3);
    append<<<1, 1>>>(digits, 1);
    append<<<1, 1>>>(digits, 2);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 4);
}

__global__ void withEvent(int* digits) {
    cudaStream_t first, second;
    cudaEvent_t event;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    append<<<1, 1, 0, first>>>(digits, 5);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event, 0);
    append<<<1, 1, 0, second>>>(digits, 6);
    cudaMemcpyAsync(digits + 1, digits, sizeof(int), cudaMemcpyDeviceToDevice, second);
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

// Each thread launches a grid of another size.
__global__ void spread(int* counter) {
    count<<<dim3(blockIdx.x + 1, 2), threadIdx.x + 1, 0, cudaStreamFireAndForget>>>(counter);
}

struct Range {
    char depth;
    double from, to;
};

__global__ void halve(Range range, double* total) {
    if (range.depth == 3) {
        atomicAdd(total, range.to - range.from);
        return;
    }
    const double middle = (range.from + range.to) / 2;
    halve<<<1, 1, 0, cudaStreamFireAndForget>>>({char(range.depth + 1), range.from, middle}, total);
    halve<<<1, 1, 0, cudaStreamFireAndForget>>>({char(range.depth + 1), middle, range.to}, total);
}

__global__ void tooLarge(int* result) {
    count<<<1, 2048>>>(result + 1);
    result[0] = cudaGetLastError();
}

int main() {
    OK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
    int* data = onDevice<int>(8);
    clear<<<1, 8>>>(data);
    inOrder<<<1, 1>>>(data);
    EXPECT(fetched(data) == 1234);
    withEvent<<<1, 1>>>(data);
    EXPECT(fetched(data + 1) == 123456);
    spread<<<2, 3>>>(data + 2);
    EXPECT(fetched(data + 2) == (2 + 4) * (1 + 2 + 3));

    double* total = onDevice<double>(1);
    halve<<<1, 1>>>({0, 2, 10}, total);
    EXPECT(fetched(total) == 8);

    tooLarge<<<1, 1>>>(data + 4);
    FAILS_WITH(cudaError_t(fetched(data + 4)), cudaErrorInvalidConfiguration);
    EXPECT(fetched(data + 5) == 0);
    return verdict();
}
