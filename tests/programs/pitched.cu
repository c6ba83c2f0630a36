#include "check.h"

__global__ void addRow(float* image, size_t pitch) {
    ((float*)((char*)image + threadIdx.y * pitch))[threadIdx.x] += threadIdx.y;
}

int main() {
    float host[7][13], back[7][16] = {}, *image;
    for (int i = 0; i < 7 * 13; ++i) host[i / 13][i % 13] = i;
    size_t pitch;
    OK(cudaMallocPitch(&image, &pitch, sizeof host[0], 7));
    EXPECT(pitch == 512);
    OK(cudaMemcpy2D(image, pitch, host, sizeof host[0], sizeof host[0], 7, cudaMemcpyHostToDevice));
    OK(cudaMemset2D(image, pitch, 0, 2 * sizeof(float), 7));
    addRow<<<1, dim3(13, 7)>>>(image, pitch);
    OK(cudaMemcpy2DAsync(back, sizeof back[0], image, pitch, sizeof host[0], 7, cudaMemcpyDeviceToHost));
    OK(cudaStreamSynchronize(0));
    FOR_ALL(i, 7 * 13, back[i / 13][i % 13] == (i % 13 < 2 ? 0 : i) + i / 13);
    FAILS_WITH(cudaMemcpy2D(back, 8, image, pitch, 16, 7, cudaMemcpyDeviceToHost), cudaErrorInvalidPitchValue);
    return verdict();
}
