#include "check.h"

__global__ void addSlice(cudaPitchedPtr volume) {
    ((int*)((char*)volume.ptr + (threadIdx.z * volume.ysize + threadIdx.y) * volume.pitch))[threadIdx.x] +=
        1000 * threadIdx.z;
}

int main() {
    int host[3][4][5], corner[2][2][2];
    for (int i = 0; i < 60; ++i) host[i / 20][i / 5 % 4][i % 5] = i;
    const cudaExtent extent = make_cudaExtent(sizeof host[0][0], 4, 3);
    cudaMemcpy3DParms in = {}, out = {};
    OK(cudaMalloc3D(&in.dstPtr, extent));
    in.srcPtr = make_cudaPitchedPtr(host, extent.width, 5, 4);
    in.extent = extent;
    in.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&in));
    addSlice<<<1, dim3(5, 4, 3)>>>(in.dstPtr);

    out.srcPtr = in.dstPtr;
    out.srcPos = make_cudaPos(3 * sizeof(int), 2, 1);
    out.dstPtr = make_cudaPitchedPtr(corner, sizeof corner[0][0], 2, 2);
    out.extent = make_cudaExtent(sizeof corner[0][0], 2, 2);
    out.kind = cudaMemcpyDeviceToHost;
    OK(cudaMemcpy3D(&out));
    EXPECT(corner[0][0][0] == 1033 && corner[1][1][1] == 2059);
    OK(cudaMemset3D(in.dstPtr, 255, extent));
    OK(cudaMemcpy3D(&out));
    EXPECT(corner[1][0][1] == -1);
    return verdict();
}
