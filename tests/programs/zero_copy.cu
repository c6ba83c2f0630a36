#include "check.h"

__global__ void square(int* data) { data[threadIdx.x] *= data[threadIdx.x]; }

static void squareInPlace(int* host) {
    int* device;
    for (int i = 0; i < 64; ++i) host[i] = i;
    OK(cudaHostGetDevicePointer(&device, host, 0));
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, host));
    EXPECT(attributes.devicePointer == device);
    square<<<1, 64>>>(device);
    OK(cudaDeviceSynchronize());
    FOR_ALL(i, 64, host[i] == i * i);
}

static cudaMemoryType typeOf(const void* pointer) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

int main() {
    int *pinned, *own = (int*)aligned_alloc(4096, 4096);
    OK(cudaSetDeviceFlags(cudaDeviceMapHost));
    OK(cudaHostAlloc(&pinned, 256, cudaHostAllocMapped));
    squareInPlace(pinned);
    EXPECT(typeOf(own) == cudaMemoryTypeUnregistered && typeOf(pinned + 1) == cudaMemoryTypeHost);
    EXPECT(typeOf(onDevice<int>(1)) == cudaMemoryTypeDevice && typeOf(managed<int>(1)) == cudaMemoryTypeManaged);
    OK(cudaHostRegister(own, 4096, cudaHostRegisterMapped));
    squareInPlace(own);
    OK(cudaHostUnregister(own));
    OK(cudaFreeHost(pinned));
    return verdict();
}
