// Memory pools, the attributes of streams, and hints about managed memory.
#include "check.h"

#include <stdint.h>

__global__ void number(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }

uint64_t figureOf(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
    uint64_t bytes;
    OK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
    return bytes;
}

void checkPools(cudaStream_t stream) {
    cudaMemPool_t usual, own;
    OK(cudaDeviceGetDefaultMemPool(&usual, 0));
    uint64_t all = UINT64_MAX;
    OK(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrReleaseThreshold, &all));
    int *data, last = 0;
    for (int turn = 0; turn < 3; ++turn) {
        OK(cudaMallocAsync(&data, 1 << 20, stream));
        number<<<4, 256, 0, stream>>>(data);
        OK(cudaMemcpyAsync(&last, data + 1023, sizeof last, cudaMemcpyDeviceToHost, stream));
        EXPECT(figureOf(usual, cudaMemPoolAttrUsedMemCurrent) == 1 << 20);
        OK(cudaFreeAsync(data, stream));
    }
    OK(cudaStreamSynchronize(stream));
    EXPECT(last == 255 && figureOf(usual, cudaMemPoolAttrUsedMemCurrent) == 0);
    EXPECT(figureOf(usual, cudaMemPoolAttrUsedMemHigh) == 1 << 20 &&
           figureOf(usual, cudaMemPoolAttrReservedMemCurrent) > 0);
    OK(cudaMemPoolTrimTo(usual, 0));
    EXPECT(figureOf(usual, cudaMemPoolAttrReservedMemCurrent) == 0);

    const cudaMemPoolProps properties = {
        cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
    OK(cudaMemPoolCreate(&own, &properties));
    OK(cudaMallocFromPoolAsync(&data, 4096, own, stream));
    EXPECT(figureOf(own, cudaMemPoolAttrUsedMemCurrent) == 4096 && figureOf(usual, cudaMemPoolAttrUsedMemCurrent) == 0);
    OK(cudaStreamSynchronize(stream));
    OK(cudaFree(data));
    OK(cudaMemPoolDestroy(own));
    FAILS_WITH(cudaMemPoolDestroy(usual), cudaErrorInvalidValue);
}

void checkStreamAttributes(cudaStream_t stream) {
    cudaStream_t other;
    OK(cudaStreamCreate(&other));
    cudaStreamAttrValue given = {}, told = {};
    given.syncPolicy = cudaSyncPolicyYield;
    OK(cudaStreamSetAttribute(stream, cudaLaunchAttributeSynchronizationPolicy, &given));
    OK(cudaStreamCopyAttributes(other, stream));
    OK(cudaStreamGetAttribute(other, cudaLaunchAttributeSynchronizationPolicy, &told));
    EXPECT(told.syncPolicy == cudaSyncPolicyYield);
    unsigned long long first, second;
    OK(cudaStreamGetId(stream, &first));
    OK(cudaStreamGetId(other, &second));
    EXPECT(first != second);

    int window;
    OK(cudaDeviceGetAttribute(&window, cudaDevAttrMaxAccessPolicyWindowSize, 0));
    if (window == 0) return;
    int* table = onDevice<int>(1024);
    given.accessPolicyWindow = {table, 4096, 1, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    OK(cudaStreamSetAttribute(stream, cudaLaunchAttributeAccessPolicyWindow, &given));
    OK(cudaCtxResetPersistingL2Cache());
}

void checkManaged() {
    const int n = 1 << 16, bytes = n * sizeof(int);
    int* data = managed<int>(n);
    for (int i = 0; i < n; ++i) data[i] = -1;
    number<<<n / 512, 256>>>(data);
    OK(cudaDeviceSynchronize());
    FOR_ALL(i, n, data[i] == (i < n / 2 ? i % 256 : -1));

    int takesHints;
    OK(cudaDeviceGetAttribute(&takesHints, cudaDevAttrConcurrentManagedAccess, 0));
    if (!takesHints) return;
    const auto told = [&](cudaMemRangeAttribute attribute, int size) {
        int answer;
        OK(cudaMemRangeGetAttribute(&answer, sizeof answer, attribute, data, size));
        return answer;
    };
    const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    OK(cudaMemAdvise(data, bytes / 2, cudaMemAdviseSetReadMostly, device));
    EXPECT(told(cudaMemRangeAttributeReadMostly, bytes / 2) == 1 && told(cudaMemRangeAttributeReadMostly, bytes) == 0);
    OK(cudaMemAdvise(data, bytes, cudaMemAdviseSetPreferredLocation, {cudaMemLocationTypeHost}));
    EXPECT(told(cudaMemRangeAttributePreferredLocation, bytes) == cudaCpuDeviceId);
    EXPECT(told(cudaMemRangeAttributeLastPrefetchLocation, bytes) == cudaInvalidDeviceId);
    OK(cudaMemPrefetchAsync(data, bytes, device, 0));
    OK(cudaDeviceSynchronize());
    EXPECT(told(cudaMemRangeAttributeLastPrefetchLocation, bytes) == 0);
}

int main() {
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    checkPools(stream);
    checkStreamAttributes(stream);
    checkManaged();

    size_t offset, size;
    OK(cudaFuncGetParamInfo((void*)number, 0, &offset, &size));
    EXPECT(offset == 0 && size == sizeof(int*));
    OK(cudaOccupancyAvailableDynamicSMemPerBlock(&size, number, 4, 256));
    int blocks;
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, number, 256, size / 2));
    EXPECT(size > 0 && blocks >= 4);
    return verdict();
}
