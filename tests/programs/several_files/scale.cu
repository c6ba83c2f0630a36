static __global__ void apply(float* data, float factor) { data[threadIdx.x] *= factor; }

void scale(float* data, int count, float factor) { apply<<<1, count>>>(data, factor); }
