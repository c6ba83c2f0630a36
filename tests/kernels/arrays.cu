// Layers, gathering and surfaces.
__global__ void layered(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex1DLayered<float>(texture, threadIdx.x / 4, threadIdx.x % 4);
}

__global__ void gather(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex2Dgather<float4>(texture, threadIdx.x % 8 + 1, threadIdx.x / 8 + 1).y;
}

__global__ void doubleInPlace(cudaSurfaceObject_t out) {
    const int x = threadIdx.x % 8 * sizeof(float), y = threadIdx.x / 8;
    surf2Dwrite(2 * surf2Dread<float>(out, x, y), out, x, y);
}
