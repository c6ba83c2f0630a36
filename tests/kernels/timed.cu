// Kernels for the model of time: reference/timings-fitted.json and timings-held-out.json each time their own.
__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void saxpyStrided(const float* x, float* y, int n) {
    for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}

__global__ void matMulNaive(const float* a, const float* b, float* c, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, column = globalIndex();
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void stencil(const float* in, float* out, int n) {
    int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4 * in[i];
}

__global__ void mandelbrot(int* out, int n) {
    int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y, steps = 0;
    float cr = 3.0f * x / n - 2, ci = 3.0f * y / n - 1.5f, r = 0, i = 0;
    for (; steps < 256 && r * r + i * i < 4; ++steps) {
        float next = r * r - i * i + cr;
        i = 2 * r * i + ci;
        r = next;
    }
    out[y * n + x] = steps;
}

__global__ void scan(const int* in, int* out) {
    __shared__ int sums[512];
    sums[threadIdx.x] = in[globalIndex()];
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        int before = threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
        __syncthreads();
        sums[threadIdx.x] += before;
    }
    out[globalIndex()] = sums[threadIdx.x];
}

__global__ void privateHistogram(const int* in, int* bins, int n) {
    __shared__ int counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&counts[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

__global__ void waves(const float* in, float* out) {
    float x = in[globalIndex()];
    for (int k = 0; k < 8; ++k) x = expf(-x) + sqrtf(x + k);
    out[globalIndex()] = x;
}

__global__ void chase(const int* next, int* out, int hops) {
    int at = globalIndex();
    for (int k = 0; k < hops; ++k) at = next[at];
    out[globalIndex()] = at;
}

__global__ void transposeNaive(const float* in, float* out, int n) {
    int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * n + y] = in[y * n + x];
}

__global__ void dotProduct(const float* a, const float* b, float* total) {
    __shared__ float sums[512];
    sums[threadIdx.x] = a[globalIndex()] * b[globalIndex()];
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

__constant__ float weights[9] = {1, 2, 3, 4, 5, 4, 3, 2, 1};

__global__ void convolve(const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < 9; ++k) sum += weights[k] * in[globalIndex() + k];
    out[globalIndex()] = sum;
}

__global__ void polynomial(double* values, int degree) {
    double x = values[globalIndex()], sum = 0;
    for (int k = 0; k < degree; ++k) sum = sum * x + 0.5;
    values[globalIndex()] = sum;
}

__global__ void gravity(const float4* bodies, float* pull, int n) {
    float4 own = bodies[globalIndex()];
    float sum = 0;
    for (int k = 0; k < n; ++k) {
        float4 other = bodies[k];
        float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z, near = rsqrtf(x * x + y * y + z * z + 1);
        sum += other.w * x * near * near * near;
    }
    pull[globalIndex()] = sum;
}

__global__ void matVec(const float* matrix, const float* x, float* y, int n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += matrix[globalIndex() * n + k] * x[k];
    y[globalIndex()] = sum;
}

__global__ void bitonicStep(int* keys, int distance, int run) {
    int i = globalIndex(), other = i ^ distance;
    if (other < i) return;
    int a = keys[i], b = keys[other];
    keys[i] = i & run ? max(a, b) : min(a, b);
    keys[other] = i & run ? min(a, b) : max(a, b);
}

__global__ void countBins(const int* in, int* bins) { atomicAdd(&bins[in[globalIndex()]], 1); }
