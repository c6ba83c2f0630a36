#include "check.h"

__global__ void sample(cudaTextureObject_t texture, float x, float y, float* out) {
    *out = tex2D<float>(texture, x, y);
}
__global__ void fetch(cudaTextureObject_t texture, int index, float* out) { *out = tex1Dfetch<float>(texture, index); }

static cudaTextureObject_t textureOf(const cudaResourceDesc& resource, const cudaTextureDesc& reading = {}) {
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &reading, NULL));
    return texture;
}

int main() {
    float texels[4][4], *out = onDevice<float>(1);
    for (int i = 0; i < 16; ++i) texels[i / 4][i % 4] = i;
    const auto at = [&](cudaTextureObject_t texture, float x, float y) {
        return sample<<<1, 1>>>(texture, x, y, out), fetched(out);
    };
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();

    cudaResourceDesc array = {cudaResourceTypeArray}, rows = {cudaResourceTypePitch2D},
                     linear = {cudaResourceTypeLinear};
    OK(cudaMallocArray(&array.res.array.array, &format, 4, 4));
    const auto filtered = textureOf(
        array, {{cudaAddressModeWrap, cudaAddressModeClamp}, cudaFilterModeLinear, cudaReadModeElementType, 0, {}, 1});
    OK(cudaMemcpy2DToArray(array.res.array.array, 0, 0, texels, 16, 16, 4, cudaMemcpyHostToDevice));
    EXPECT(at(filtered, 1.25f, 2) == 12.5f);

    rows.res.pitch2D = {nullptr, format, 4, 4};
    OK(cudaMallocPitch(&rows.res.pitch2D.devPtr, &rows.res.pitch2D.pitchInBytes, 16, 4));
    OK(cudaMemcpy2D(rows.res.pitch2D.devPtr, rows.res.pitch2D.pitchInBytes, texels, 16, 16, 4, cudaMemcpyHostToDevice));
    EXPECT(at(textureOf(rows), 9, 2) == 11);

    linear.res.linear = {onDevice(16, texels[0]), format, sizeof texels};
    fetch<<<1, 1>>>(textureOf(linear), 7, out);
    EXPECT(fetched(out) == 7);
    OK(cudaDestroyTextureObject(filtered));
    OK(cudaFreeArray(array.res.array.array));
    return verdict();
}
