// Each thread reads a texture at a place that follows from its index.
__global__ void fetch(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex1Dfetch<int2>(texture, threadIdx.x).y;
}

__global__ void along(cudaTextureObject_t texture, float* out, float first, float step) {
    out[threadIdx.x] = tex1D<float>(texture, first + step * threadIdx.x);
}

__global__ void plane(cudaTextureObject_t texture, float* out, float shift) {
    out[threadIdx.x] = tex2D<float>(texture, threadIdx.x % 8 + shift, threadIdx.x / 8 + shift);
}

__global__ void volume(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex3D<float>(texture, threadIdx.x / 16, threadIdx.x / 4 % 4, threadIdx.x % 4);
}

__global__ void atLevel(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex2DLod<float>(texture, threadIdx.x % 8, threadIdx.x / 8, 0);
}
