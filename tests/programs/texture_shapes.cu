// Layers, cubemaps, mipmaps, gathering, borders, views and half-precision texels.
#include "check.h"

#include <cuda_fp16.h>

#include <vector>

template <class Fetch> __global__ void fetchOne(cudaTextureObject_t texture, Fetch fetch, float4 at, float* out) {
    *out = fetch(texture, at);
}

template <class Fetch> static float fetchedBy(Fetch fetch, cudaTextureObject_t texture, float4 at) {
    static float* out = onDevice<float>(1);
    fetchOne<<<1, 1>>>(texture, fetch, at, out);
    return fetched(out);
}

#define FETCH(Name, expression)                                                                                        \
    struct Name {                                                                                                      \
        __device__ float operator()(cudaTextureObject_t t, float4 at) const { return expression; }                     \
    }
FETCH(Plain, tex2D<float>(t, at.x, at.y));
FETCH(InLine, tex1DLayered<float>(t, at.x, at.y));
FETCH(InLayer, tex2DLayered<float>(t, at.x, at.y, at.z));
FETCH(InCube, texCubemap<float>(t, at.x, at.y, at.z));
FETCH(InCubes, texCubemapLayered<float>(t, at.x, at.y, at.z, at.w));
FETCH(AtLevel, tex2DLod<float>(t, at.x, at.y, at.z));
FETCH(BySteps, tex2DGrad<float>(t, at.x, at.y, make_float2(at.z, 0), make_float2(0, at.w)));
static __device__ float joined(float4 v) { return ((v.x * 16 + v.y) * 16 + v.z) * 16 + v.w; }
FETCH(Gathered, joined(tex2Dgather<float4>(t, at.x, at.y)));
static __device__ int widthOf(cudaTextureObject_t texture) {
    int width;
    asm("txq.width.b32 %0, [%1];" : "=r"(width) : "l"(texture));
    return width;
}
FETCH(Width, widthOf(t));

static const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();

/// The texels count up from `first`.
static void numberTexels(cudaArray_t array, float first = 0) {
    cudaMemcpy3DParms copy = {};
    OK(cudaArrayGetInfo(NULL, &copy.extent, NULL, array));
    copy.extent.height += copy.extent.height == 0;
    copy.extent.depth += copy.extent.depth == 0;
    std::vector<float> texels(copy.extent.width * copy.extent.height * copy.extent.depth);
    for (float& texel : texels) texel = first++;
    copy.srcPtr = {texels.data(), 4 * copy.extent.width, copy.extent.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
}

static cudaResourceDesc numbered(cudaExtent extent, unsigned flags) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    OK(cudaMalloc3DArray(&resource.res.array.array, &floats, extent, flags));
    numberTexels(resource.res.array.array);
    return resource;
}

static cudaTextureObject_t textureOf(const cudaResourceDesc& resource, const cudaTextureDesc& reading = {},
                                     const cudaResourceViewDesc* view = NULL) {
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &reading, view));
    return texture;
}

static void checkLayers() {
    const cudaResourceDesc layers = numbered({4, 2, 3}, cudaArrayLayered);
    cudaTextureDesc filtered = {};
    filtered.filterMode = cudaFilterModeLinear;
    EXPECT(fetchedBy(InLayer(), textureOf(layers), {1, 1, 2}) == 21);
    EXPECT(fetchedBy(InLayer(), textureOf(layers), {1, 1, 7}) == 21);
    EXPECT(fetchedBy(InLayer(), textureOf(layers, filtered), {1, 1, 1}) == 10.5f);
    EXPECT(fetchedBy(InLine(), textureOf(numbered({4, 0, 3}, cudaArrayLayered)), {3, 1}) == 7);
    const cudaResourceViewDesc upper = {cudaResViewFormatFloat1, 4, 2, 3, 0, 0, 1, 2};
    EXPECT(fetchedBy(InLayer(), textureOf(layers, {}, &upper), {0, 0, 0}) == 8);
}

static void checkCubes() {
    cudaTextureDesc reading = {{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}};
    reading.normalizedCoords = 1;
    const cudaResourceDesc faces = numbered({2, 2, 6}, cudaArrayCubemap);
    const cudaTextureObject_t cube = textureOf(faces, reading);
    const float4 toward[] = {{2, 1, -1}, {-2, 1, -1}, {1, 2, -1}, {1, -2, -1}, {1, -1, 2}, {1, -1, -2}};
    const float expected[] = {1, 4, 9, 15, 19, 22};
    FOR_ALL(face, 6, fetchedBy(InCube(), cube, toward[face]) == expected[face]);
    const cudaResourceDesc cubes = numbered({2, 2, 12}, cudaArrayCubemap | cudaArrayLayered);
    EXPECT(fetchedBy(InCubes(), textureOf(cubes, reading), {1, 2, -1, 1}) == 33);
    reading.filterMode = cudaFilterModeLinear;
    reading.seamlessCubemap = 1;
    EXPECT(fetchedBy(InCube(), textureOf(faces, reading), {0.75f, 0.5f, 1}) == 0.75f * 17 + 0.25f * 0);
    cudaArray_t oblong;
    FAILS_WITH(cudaMalloc3DArray(&oblong, &floats, {4, 2, 6}, cudaArrayCubemap), cudaErrorInvalidValue);
}

static void checkMipmap() {
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &floats, {8, 4, 0}, 4));
    cudaArray_t level;
    for (int k = 0; k < 4; ++k) {
        OK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, k));
        numberTexels(level, 100 * k);
    }
    FAILS_WITH(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, 4), cudaErrorInvalidValue);
    cudaTextureDesc reading = {};
    reading.normalizedCoords = 1;
    reading.maxMipmapLevelClamp = 3;
    const cudaTextureObject_t nearest = textureOf(resource, reading);
    EXPECT(fetchedBy(Plain(), nearest, {0.9f, 0.9f}) == 31);
    EXPECT(fetchedBy(AtLevel(), nearest, {0.9f, 0.9f, 1.25f}) == 107);
    EXPECT(fetchedBy(AtLevel(), nearest, {0.9f, 0.9f, 9}) == 300);
    EXPECT(fetchedBy(BySteps(), nearest, {0.9f, 0.9f, 0.5f, 0.25f}) == 201);
    EXPECT(fetchedBy(Width(), nearest, {}) == 8);
    reading.mipmapFilterMode = cudaFilterModeLinear;
    reading.disableTrilinearOptimization = 1;
    EXPECT(fetchedBy(AtLevel(), textureOf(resource, reading), {0, 0, 1.25f}) == 125);
    const cudaResourceViewDesc smaller = {cudaResViewFormatFloat1, 8, 4, 0, 1, 2};
    EXPECT(fetchedBy(AtLevel(), textureOf(resource, reading, &smaller), {0, 0, 0}) == 100);
    OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

static void checkTexels() {
    const cudaResourceDesc square = numbered({4, 4, 0}, cudaArrayTextureGather);
    EXPECT(fetchedBy(Gathered(), textureOf(square), {2, 2}) == 0x9a65);
    cudaTextureDesc framed = {{cudaAddressModeBorder, cudaAddressModeBorder}, cudaFilterModeLinear};
    framed.borderColor[0] = 50;
    const cudaTextureObject_t texture = textureOf(square, framed);
    EXPECT(fetchedBy(Plain(), texture, {0, 1.5f}) == 27);
    OK(cudaGetTextureObjectTextureDesc(&framed, texture));
    EXPECT(framed.filterMode == cudaFilterModeLinear);

    const cudaChannelFormatDesc halves = cudaCreateChannelDescHalf();
    const __half texels[2] = {1.5f, -2.0f};
    cudaResourceDesc narrow = {cudaResourceTypeArray};
    OK(cudaMallocArray(&narrow.res.array.array, &halves, 2, 1));
    OK(cudaMemcpy2DToArray(narrow.res.array.array, 0, 0, texels, 4, 4, 1, cudaMemcpyHostToDevice));
    EXPECT(fetchedBy(Plain(), textureOf(narrow), {1, 0}) == -2);
}

int main() {
    checkLayers();
    checkCubes();
    checkMipmap();
    checkTexels();
    return verdict();
}
