#include "check.h"

__global__ void numberTexels(cudaSurfaceObject_t surface) {
    surf2Dwrite(static_cast<int>(10 * threadIdx.y + threadIdx.x), surface, 4 * threadIdx.x, threadIdx.y);
}

struct Pair {
    int* out;
    cudaTextureObject_t texture;
};
__global__ void readAsTexture(Pair pair) { pair.out[threadIdx.x] = tex2D<int>(pair.texture, threadIdx.x, 2); }

__global__ void beyondEdges(cudaSurfaceObject_t surface, int* out) {
    out[0] = surf2Dread<int>(surface, 400, 1, cudaBoundaryModeClamp);
    out[1] = surf2Dread<int>(surface, -4, 9, cudaBoundaryModeClamp);
    out[2] = surf2Dread<int>(surface, 4, 4, cudaBoundaryModeZero);
    out[3] = surf2Dread<int2>(surface, 8, 1).y;
    out[4] = surf2Dread<char>(surface, 4, 2);
    surf2Dwrite(-1, surface, 32, 0, cudaBoundaryModeZero);
    surf2Dwrite(77, surface, 32, 8, cudaBoundaryModeClamp);
    asm("suq.width.b32 %0, [%1];" : "=r"(out[5]) : "l"(surface));
    asm("suq.height.b32 %0, [%1];" : "=r"(out[6]) : "l"(surface));
}

__global__ void addToCorner(cudaSurfaceObject_t surface) {
    asm volatile("sured.b.add.2d.u32.trap [%0, {%1, %1}], %2;" ::"l"(surface), "r"(0), "r"(threadIdx.x));
}

__global__ void writeLayers(cudaSurfaceObject_t layers, cudaSurfaceObject_t volume) {
    const uchar4 texel = make_uchar4(threadIdx.x, threadIdx.y, threadIdx.z, 9);
    surf2DLayeredwrite(texel, layers, 4 * threadIdx.x, threadIdx.y, threadIdx.z);
    surf3Dwrite(texel, volume, 4 * threadIdx.x, threadIdx.y, threadIdx.z);
}

static cudaResourceDesc arrayOf(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags | cudaArraySurfaceLoadStore));
    return resource;
}

static cudaSurfaceObject_t surfaceOf(const cudaResourceDesc& resource) {
    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

static void checkLayers() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    const cudaResourceDesc layers = arrayOf(format, {4, 3, 2}, cudaArrayLayered), volume = arrayOf(format, {4, 3, 2});
    writeLayers<<<1, dim3(4, 3, 2)>>>(surfaceOf(layers), surfaceOf(volume));
    for (const cudaResourceDesc& resource : {layers, volume}) {
        uchar4 back[2][2][3];
        cudaMemcpy3DParms copy = {resource.res.array.array, {1, 1, 0}};
        copy.dstPtr = {back, sizeof back[0][0], 3, 2};
        copy.extent = {3, 2, 2};
        copy.kind = cudaMemcpyDeviceToHost;
        OK(cudaMemcpy3D(&copy));
        EXPECT(back[1][1][2].x == 3 && back[1][1][2].y == 2 && back[1][1][2].z == 1 && back[0][0][0].w == 9);
    }
    cudaExtent extent;
    unsigned flags;
    cudaChannelFormatDesc told;
    OK(cudaArrayGetInfo(&told, &extent, &flags, layers.res.array.array));
    EXPECT(told.w == 8 && extent.height == 3 && extent.depth == 2 && (flags & cudaArrayLayered));
}

static void checkCopies(cudaArray_t numbered) {
    cudaArray_t other = arrayOf(cudaCreateChannelDesc<int>(), {8, 4, 0}).res.array.array;
    int run[20], back[4][8];
    for (int i = 0; i < 20; ++i) run[i] = 100 + i;
    OK(cudaMemcpy2DArrayToArray(other, 0, 0, numbered, 0, 0, 32, 4));
    OK(cudaMemcpyToArray(other, 24, 0, run, sizeof run, cudaMemcpyHostToDevice));
    OK(cudaMemcpy2DFromArray(back, 32, other, 0, 0, 32, 4, cudaMemcpyDeviceToHost));
    EXPECT(back[0][5] == 5 && back[0][6] == 100 && back[2][7] == 117 && back[3][1] == 119 && back[3][2] == 32);
    FAILS_WITH(cudaMemcpy2DToArray(other, 8, 0, back, 32, 32, 2, cudaMemcpyHostToDevice), cudaErrorInvalidValue);

    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    void* targets[] = {onDevice<int>(1), onDevice<int>(1)};
    const void* sources[] = {&run[3], &run[4]};
    size_t sizes[] = {4, 4}, first = 0;
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream};
    OK(cudaMemcpyBatchAsync(targets, sources, sizes, 2, &attributes, &first, 1, stream));
    EXPECT(fetched(static_cast<int*>(targets[1])) == 104);
    OK(cudaFreeArray(other));
}

int main() {
    int *out = onDevice<int>(8), texels[4][8];
    const cudaResourceDesc resource = arrayOf(cudaCreateChannelDesc<int>(), {8, 4, 0});
    const cudaSurfaceObject_t surface = surfaceOf(resource);
    const cudaTextureDesc reading = {};
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &reading, NULL));

    numberTexels<<<1, dim3(8, 4)>>>(surface);
    readAsTexture<<<1, 8>>>({out, texture});
    FOR_ALL(i, 8, fetched(out + i) == 20 + i);

    beyondEdges<<<1, 1>>>(surface, out);
    const int expected[] = {17, 30, 0, 13, 21, 8, 4};
    FOR_ALL(i, 7, fetched(out + i) == expected[i]);
    addToCorner<<<2, 32>>>(surface);
    OK(cudaMemcpy2DFromArray(texels, 32, resource.res.array.array, 0, 0, 32, 4, cudaMemcpyDeviceToHost));
    EXPECT(texels[0][0] == 992 && texels[0][7] == 7 && texels[1][0] == 10 && texels[3][7] == 77);

    checkLayers();
    checkCopies(resource.res.array.array);
    cudaResourceDesc told;
    OK(cudaGetSurfaceObjectResourceDesc(&told, surface));
    EXPECT(told.res.array.array == resource.res.array.array);
    OK(cudaDestroySurfaceObject(surface));
    return verdict();
}
