// The kernels that the model of time is held against. timing_set.json beside this file lists their launches.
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

__global__ void triad(const float* a, const float* b, float* c) {
    c[globalIndex()] = a[globalIndex()] + 3 * b[globalIndex()];
}

__global__ void fill(float* out) { out[globalIndex()] = threadIdx.x; }

__global__ void anyNegative(const float4* in, int* found) {
    float4 v = in[globalIndex()];
    if (v.x + v.y + v.z + v.w < 0) *found = 1;
}

__constant__ float table[256];

// The lanes of a warp read `spread` different addresses.
__global__ void lookUp(float* out, int spread, int rounds) {
    float sum = 0;
    for (int k = 0; k < rounds; ++k) sum += table[(threadIdx.x % spread + k) % 256];
    out[globalIndex()] = sum;
}

template <int Count> __device__ float mixMany(const float* in, int rounds) {
    float v[Count];
#pragma unroll
    for (int k = 0; k < Count; ++k) v[k] = in[(globalIndex() + 32 * k) % 4096];
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int k = 0; k < Count; ++k) v[k] = v[k] * v[(k + 1) % Count] + v[(k + 7) % Count];
    }
    float sum = 0;
#pragma unroll
    for (int k = 0; k < Count; ++k) sum += v[k];
    return sum;
}

// These bounds leave 32 registers, so both spill.
__global__ __launch_bounds__(256, 8) void spillSome(const float* in, float* out, int rounds) {
    out[globalIndex()] = mixMany<36>(in, rounds);
}
__global__ __launch_bounds__(256, 8) void spillMost(const float* in, float* out, int rounds) {
    out[globalIndex()] = mixMany<96>(in, rounds);
}

__global__ void countLocally(const int* in, int* out, int n) {
    int counts[16] = {};
    for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x) ++counts[in[i] % 16];
    out[globalIndex()] = counts[threadIdx.x % 16];
}

__global__ void sumFloats(const float* in, float* totals, int count) {
    atomicAdd(&totals[globalIndex() % count], in[globalIndex()]);
}

__global__ void sumDigits(const unsigned* in, unsigned* out, unsigned base) {
    unsigned sum = 0;
    for (unsigned rest = in [globalIndex()]; rest > 0; rest /= base) sum += rest % base;
    out[globalIndex()] = sum;
}

__global__ void scramble(unsigned* values, int rounds) {
    unsigned x = values[globalIndex()];
    for (int k = 0; k < rounds; ++k) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
    }
    values[globalIndex()] = x;
}

__global__ void sumRows(const float* in, float* out, int width) {
    float sum = 0;
    for (int k = threadIdx.x % 32; k < width; k += 32) sum += in[globalIndex() / 32 * width + k];
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0) out[globalIndex() / 32] = sum;
}

// The model was not fitted on the kernels from here on.

__global__ void toGrey(const unsigned char* rgb, unsigned char* grey) {
    int i = globalIndex();
    grey[i] = 0.3f * rgb[3 * i] + 0.59f * rgb[3 * i + 1] + 0.11f * rgb[3 * i + 2];
}

__global__ void blur(const float* in, float* out, int n) {
    int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx) sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
    out[y * n + x] = sum / 25;
}

__global__ void softmax(const float* in, float* out) {
    __shared__ float parts[32];
    float value = expf(in[globalIndex()]), sum = value;
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = 0;
    for (int warp = 0; warp < blockDim.x / 32; ++warp) sum += parts[warp];
    out[globalIndex()] = value / sum;
}

__global__ void reverseInBlocks(const int* in, int* out) {
    __shared__ int held[1024];
    held[threadIdx.x] = in[globalIndex()];
    __syncthreads();
    out[globalIndex()] = held[blockDim.x - 1 - threadIdx.x];
}

struct Particle {
    float x, y, z, vx, vy, vz;
};

__global__ void drift(float* particles) {
    Particle& own = reinterpret_cast<Particle*>(particles)[globalIndex()];
    own.x += own.vx;
    own.y += own.vy;
    own.z += own.vz;
}

__global__ void sparseRows(const int* columns, const float* x, float* y, int perRow) {
    float sum = 0;
    for (int k = 0; k < perRow; ++k) sum += x[columns[k * gridDim.x * blockDim.x + globalIndex()]];
    y[globalIndex()] = sum;
}

__global__ void nearestCentre(const float2* points, const float2* centres, int* chosen, int count) {
    float2 own = points[globalIndex()];
    float least = 1e30f;
    int best = 0;
    for (int k = 0; k < count; ++k) {
        float x = own.x - centres[k].x, y = own.y - centres[k].y;
        if (x * x + y * y < least) least = x * x + y * y, best = k;
    }
    chosen[globalIndex()] = best;
}

__global__ void life(const int* in, int* out, int n) {
    int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y, alive = -in[y * n + x];
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) alive += in[((y + dy) & (n - 1)) * n + ((x + dx) & (n - 1))];
    out[y * n + x] = alive == 3 || (alive == 2 && in[y * n + x]);
}

__global__ void multiplyInFours(const float* a, const float* b, float* c, int n) {
    __shared__ float left[32][32], right[32][32];
    int x = threadIdx.x, y = threadIdx.y;
    float sums[4] = {};
    for (int start = 0; start < n; start += 32) {
        for (int row = y; row < 32; row += 8) {
            left[row][x] = a[(blockIdx.y * 32 + row) * n + start + x];
            right[row][x] = b[(start + row) * n + blockIdx.x * 32 + x];
        }
        __syncthreads();
        for (int k = 0; k < 32; ++k)
            for (int part = 0; part < 4; ++part) sums[part] += left[y + 8 * part][k] * right[k][x];
        __syncthreads();
    }
    for (int part = 0; part < 4; ++part) c[(blockIdx.y * 32 + y + 8 * part) * n + blockIdx.x * 32 + x] = sums[part];
}

__global__ void throwDarts(int* hits, int darts) {
    unsigned state = globalIndex() * 2654435761u;
    int inside = 0;
    for (int k = 0; k < darts; ++k) {
        float x = (state = state * 1664525 + 1013904223) * 0x1p-32f,
              y = (state = state * 1664525 + 1013904223) * 0x1p-32f;
        inside += x * x + y * y < 1;
    }
    hits[globalIndex()] = inside;
}

__global__ void sortInBlocks(int* keys) {
    __shared__ int held[512];
    int t = threadIdx.x;
    held[t] = keys[globalIndex()];
    for (int run = 2; run <= blockDim.x; run *= 2) {
        for (int distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads();
            int own = held[t], other = held[t ^ distance];
            __syncthreads();
            held[t] = ((t & distance) == 0) == ((t & run) == 0) ? min(own, other) : max(own, other);
        }
    }
    keys[globalIndex()] = held[t];
}

__global__ void translate(const int* in, float* out) {
    float sum = 0;
    for (int k = 0; k < 8; ++k) sum += table[(in[globalIndex()] + k) % 256];
    out[globalIndex()] = sum;
}

__global__ __launch_bounds__(128, 12) void filterCramped(const float* in, float* out, int length) {
    float window[48] = {}, sum = 0;
    for (int k = 0; k < length; ++k) {
#pragma unroll
        for (int j = 47; j > 0; --j) window[j] = window[j - 1] * 0.5f + window[j];
        window[0] = in[k * gridDim.x * blockDim.x + globalIndex()];
        sum += window[47];
    }
    out[globalIndex()] = sum;
}

__global__ void findLargest(const int* in, int* largest, int n) {
    int best = 0;
    for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x) best = max(best, in[i]);
    atomicMax(largest, best);
}
