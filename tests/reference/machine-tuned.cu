// The kernels that the counts of machine code were worked out on. Each comment gives a grid, a block and arguments.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdio> // With a host header, Gridglass compiles the file with nvcc, as was done for Nsight Compute.

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

// launch 20 256 f32[5000]:i f32[5000]:i f32[5000]:0 5000
__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = place();
    if (i < n) c[i] = a[i] + b[i];
}

// launch 6 128 f32[10000]:i f32[10000]:1 2.5 10000
__global__ void saxpyStride(const float* x, float* y, float a, int n) {
    for (int i = place(); i < n; i += gridDim.x * blockDim.x) y[i] += a * x[i];
}

// launch 3x3 16x16 f32[2025]:i%7 f32[2025]:i%5 f32[2025]:0 45
__global__ void multiplyNaive(const float* a, const float* b, float* c, int n) {
    int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    if (row >= n || col >= n) return;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

// launch 4x4 16x16 f32[4096]:i%7 f32[4096]:i%5 f32[4096]:0 64
__global__ void multiplyTiled(const float* a, const float* b, float* c, int n) {
    __shared__ float as[16][16], bs[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        as[ty][tx] = a[row * n + t + tx];
        bs[ty][tx] = b[(t + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

// launch 4x4 16x16 f32[2500]:i%7 f32[2500]:i%5 f32[2500]:0 50
__global__ void multiplyPadded(const float* a, const float* b, float* c, int n) {
    __shared__ float as[16][17], bs[16][17];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        as[ty][tx] = row < n && t + tx < n ? a[row * n + t + tx] : 0;
        bs[ty][tx] = col < n && t + ty < n ? b[(t + ty) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    if (row < n && col < n) c[row * n + col] = sum;
}

// launch 3x3 8x8 f32[9216]:i%7 f32[9216]:i%5 f32[9216]:0 96
__global__ void multiplyInRegisters(const float* a, const float* b, float* c, int n) {
    __shared__ float as[32][8], bs[8][32];
    int t = threadIdx.y * 8 + threadIdx.x;
    float sums[4][4] = {};
    for (int k0 = 0; k0 < n; k0 += 8) {
        for (int e = t; e < 256; e += 64) {
            as[e / 8][e % 8] = a[(blockIdx.y * 32 + e / 8) * n + k0 + e % 8];
            bs[e / 32][e % 32] = b[(k0 + e / 32) * n + blockIdx.x * 32 + e % 32];
        }
        __syncthreads();
        for (int k = 0; k < 8; ++k)
            for (int y = 0; y < 4; ++y)
                for (int x = 0; x < 4; ++x) sums[y][x] += as[threadIdx.y * 4 + y][k] * bs[k][threadIdx.x * 4 + x];
        __syncthreads();
    }
    for (int y = 0; y < 4; ++y)
        for (int x = 0; x < 4; ++x)
            c[(blockIdx.y * 32 + threadIdx.y * 4 + y) * n + blockIdx.x * 32 + threadIdx.x * 4 + x] = sums[y][x];
}

// launch 8 128 f32[2048]:i f32[1024]:0
__global__ void pairs(const float* in, float* out) {
    __shared__ float s[256];
    s[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
    s[threadIdx.x + 128] = in[blockIdx.x * 256 + threadIdx.x + 128];
    __syncthreads();
    out[place()] = s[2 * threadIdx.x] + s[2 * threadIdx.x + 1];
}

// launch 8 64 f32[512]:i f32[512]:0
__global__ void storeQuads(const float* in, float* out) {
    __shared__ float s[256];
    float x = in[place()];
    for (int k = 0; k < 4; ++k) s[4 * threadIdx.x + k] = x * k;
    __syncthreads();
    out[place()] = s[255 - threadIdx.x];
}

// launch 8 64 f32[2048]:i f32[512]:0
__global__ void threeOfFour(const float* in, float* out) {
    __shared__ float s[256];
    for (int k = threadIdx.x; k < 256; k += 64) s[k] = in[blockIdx.x * 256 + k];
    __syncthreads();
    out[place()] = s[4 * threadIdx.x] + s[4 * threadIdx.x + 1] * s[4 * threadIdx.x + 3];
}

// launch 3x3 32x8 f32[9216]:i f32[9216]:0 96
__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[32][32];
    for (int j = 0; j < 32; j += 8)
        tile[threadIdx.y + j][threadIdx.x] =
            in[(blockIdx.y * 32 + threadIdx.y + j) * n + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 32; j += 8)
        out[(blockIdx.x * 32 + threadIdx.y + j) * n + blockIdx.y * 32 + threadIdx.x] =
            tile[threadIdx.x][threadIdx.y + j];
}

// launch 8 256 shared=1024 i32[2048]:i i32[8]:0
__global__ void reduceModulo(const int* in, int* out) {
    extern __shared__ int partial[];
    unsigned t = threadIdx.x;
    partial[t] = in[place()];
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        if (t % (2 * s) == 0) partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}

// launch 8 256 f32[2048]:i f32[8]:0
__global__ void reduceStrided(const float* in, float* out) {
    __shared__ float s[256];
    int t = threadIdx.x;
    s[t] = in[place()];
    __syncthreads();
    for (int d = 1; d < 256; d *= 2) {
        int at = 2 * d * t;
        if (at < 256) s[at] += s[at + d];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

// launch 8 256 f32[2000]:i f32[1]:0 2000
__global__ void reduceHalves(const float* in, float* out, int n) {
    __shared__ float s[256];
    int t = threadIdx.x;
    s[t] = place() < n ? in[place()] : 0;
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d) s[t] += s[t + d];
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, s[0]);
}

// launch 8 128 f32[9000]:i%3 f32[8]:0 9000
__global__ void reduceShuffles(const float* in, float* out, int n) {
    __shared__ float ofWarps[4];
    float sum = 0;
    for (int i = place(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) ofWarps[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = ofWarps[0] + ofWarps[1] + ofWarps[2] + ofWarps[3];
}

// launch 6 128 i32[768]:i%9 i32[768]:0
__global__ void scanSteps(const int* in, int* out) {
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = in[place()];
    for (int d = 1; d < 128; d *= 2) {
        __syncthreads();
        int other = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += other;
    }
    out[place()] = s[t];
}

// launch 8 128 i32[1000]:i*7%23 i32[1]:0 1000
__global__ void countLarge(const int* in, int* count, int n) {
    if (place() < n && in[place()] > 11) atomicAdd(count, 1);
}

// launch 8 128 i32[1024]:i%5 i32[1]:0 f32[1]:0 i32[1]:0
__global__ void sumAtomically(const int* in, int* sum, float* real, int* most) {
    int x = in[place()];
    atomicAdd(sum, x);
    atomicAdd(real, x * 0.5f);
    atomicMax(most, x);
}

// launch 8 128 i32[1024]:i*13%7 i32[1024]:0 i32[1]:0
__global__ void takeTickets(const int* in, int* out, int* next) {
    __shared__ int own;
    if (threadIdx.x == 0) own = 0;
    __syncthreads();
    if (in[place()] > 2) out[place()] = (atomicAdd(next, 1) >= 0) + (atomicAdd(&own, 1) >= 0);
}

// launch 6 256 u8[6000]:i*i%251 u32[64]:0 6000
__global__ void histogramShared(const unsigned char* in, unsigned* bins, int n) {
    __shared__ unsigned own[64];
    if (threadIdx.x < 64) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = place(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i] / 4], 1);
    __syncthreads();
    if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

// launch 6 128 i32[768]:i*i%41 i32[64]:0
__global__ void weighShared(const int* in, int* bins) {
    __shared__ int sums[64], most[64];
    if (threadIdx.x < 64) sums[threadIdx.x] = most[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&sums[in[place()]], threadIdx.x);
    atomicMax(&most[threadIdx.x / 2], in[place()]);
    __syncthreads();
    if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], sums[threadIdx.x] + most[threadIdx.x]);
}

// launch 6 64 f32[384]:i f32[6]:0
__global__ void sumRealsShared(const float* in, float* out) {
    __shared__ float sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, in[place()]);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

// launch 8 128 f32[1030]:i f32[1024]:0
__global__ void stencilHalo(const float* in, float* out) {
    __shared__ float s[134];
    int t = threadIdx.x + 3, i = place() + 3;
    s[t] = in[i];
    if (threadIdx.x < 3) {
        s[t - 3] = in[i - 3];
        s[t + 128] = in[i + 128];
    }
    __syncthreads();
    float sum = 0;
    for (int d = -3; d <= 3; ++d) sum += s[t + d];
    out[place()] = sum;
}

// launch 4x3 16x16 u8[2400]:i%200 u8[2400]:0 60 40
__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, sum = 0, count = 0;
    if (x >= w || y >= h) return;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if (x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h) {
                sum += in[(y + dy) * w + x + dx];
                ++count;
            }
    out[y * w + x] = sum / count;
}

__constant__ float weights[16];

// launch 8 128 f32[1100]:i f32[1024]:0 11
__global__ void filterConstant(const float* in, float* out, int width) {
    float sum = weights[threadIdx.x % 4] + weights[1];
    for (int k = 0; k < width; ++k) sum += weights[k] * in[place() + k];
    out[place()] = sum;
}

// launch 8 64 i32[512]:0
__global__ void collatz(int* steps) {
    int count = 0;
    for (unsigned x = place() + 1; x != 1; ++count) x = x % 2 ? 3 * x + 1 : x / 2;
    steps[place()] = count;
}

// launch 8 64 f32[512]:i f32[512]:0 f32[512]:0
__global__ void evenOrOdd(const float* in, float* a, float* b) {
    int i = place();
    if (i % 2 == 0)
        a[i] = in[i] * 2;
    else
        b[i] = in[i / 2] + 1;
}

// launch 8 64 f32[512]:i%9+1 f32[512]:0
__global__ void longWays(const float* in, float* out) {
    int i = place();
    float x = in[i];
    if (i % 3 == 0)
        x = sinf(x) / sqrtf(x + 2);
    else if (i % 3 == 1)
        x = expf(x) + logf(x);
    out[i] = x;
}

// launch 8 64 f64[512]:i+1 f64[512]:0 i64[512]:i*1000+7 13
__global__ void divide(const double* in, double* out, long long* whole, int by) {
    int i = place();
    out[i] = sqrt(in[i]) / (in[i] + 3);
    whole[i] = whole[i] / by + i % by;
}

// launch 6 64 i32[385]:i*(i+1)/64 i32[2400]:i*17%384 f32[2400]:1 f32[384]:i f32[384]:0
__global__ void sparseRows(const int* starts, const int* columns, const float* values, const float* x, float* y) {
    int row = place();
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
}

// launch 6 64 i32[6144]:i*37%101 i32[384]:0
__global__ void sortLocally(const int* in, int* out) {
    int own[16];
    for (int k = 0; k < 16; ++k) own[k] = in[place() * 16 + k];
#pragma unroll 1
    for (int k = 1; k < 16; ++k) {
        int x = own[k], j = k;
        for (; j > 0 && own[j - 1] > x; --j) own[j] = own[j - 1];
        own[j] = x;
    }
    out[place()] = own[8];
}

// launch 6 64 i32[384]:i%8 f32[384]:0
__global__ void lookUpLocally(const int* in, float* out) {
    float table[8];
    for (int k = 0; k < 8; ++k) table[k] = k * out[place()];
    out[place()] = table[in[place()]];
}

// launch 6 128 f32[36864]:i%3 f32[768]:0 5
__global__ void __launch_bounds__(1024, 2) spill(const float* in, float* out, int rounds) {
    float own[48];
#pragma unroll
    for (int k = 0; k < 48; ++k) own[k] = in[k * 768 + place()];
    for (int r = 0; r < rounds; ++r)
#pragma unroll
        for (int k = 0; k < 48; ++k) own[k] = own[k] * 0.5f + own[(k + 7) % 48];
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 48; ++k) sum += own[k];
    if (place() < 700) out[place()] = sum;
}

struct Particle {
    float x, y, z, mass;
};

// launch 6 64 f32[1536]:i%31 f32[384]:0 384
__global__ void attract(const Particle* all, float* out, int n) {
    __shared__ Particle tile[64];
    Particle own = all[place()];
    float pull = 0;
    for (int first = 0; first < n; first += 64) {
        tile[threadIdx.x] = all[first + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < blockDim.x; ++k) {
            float dx = tile[k].x - own.x, dy = tile[k].y - own.y, dz = tile[k].z - own.z;
            pull += tile[k].mass * rsqrtf(dx * dx + dy * dy + dz * dz + 1);
        }
        __syncthreads();
    }
    out[place()] = pull;
}

// launch 6 64 f32[1536]:i f32[384]:0
__global__ void partOfVector(const float4* in, float* out) {
    __shared__ float4 s[64];
    s[threadIdx.x] = in[place()];
    __syncthreads();
    float4 mirrored = s[63 - threadIdx.x];
    out[place()] = mirrored.x + mirrored.y + in[383 - place()].z;
}

// launch 6 64 f32[26880]:i%5 f32[70]:i f32[384]:0 70
__global__ void matrixTimesVector(const float* m, const float* v, float* out, int n) {
    __shared__ float s[128];
    for (int k = threadIdx.x; k < n; k += blockDim.x) s[k] = v[k];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += m[place() * n + k] * s[k];
    out[place()] = sum;
}

// launch 6 64 f32[384]:i f32[6]:0
__global__ void oneThreadSums(const float* in, float* out) {
    __shared__ float s[64];
    s[threadIdx.x] = in[place()];
    __syncthreads();
    if (threadIdx.x != 0) return;
    float sum = 0;
    for (int k = 0; k < blockDim.x; ++k) sum += s[k];
    out[blockIdx.x] = sum;
}

// launch 6 64 f64[768]:i f64[384]:0 u8[1536]:i%100
__global__ void otherWidths(const double* in, double* out, const unsigned char* bytes) {
    __shared__ double wide[128];
    __shared__ unsigned char narrow[256];
    for (int k = 0; k < 2; ++k) wide[2 * threadIdx.x + k] = in[2 * place() + k];
    for (int k = 0; k < 4; ++k) narrow[4 * threadIdx.x + k] = bytes[4 * place() + k];
    __syncthreads();
    int t = 63 - threadIdx.x;
    out[place()] = wide[2 * t] * wide[2 * t + 1] + narrow[4 * t] + narrow[4 * t + 1] + narrow[4 * t + 2] + wide[5];
}

// launch 6 128 i32[768]:i*73%127
__global__ void sortBitonic(int* data) {
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = data[place()];
    __syncthreads();
    for (int k = 2; k <= blockDim.x; k *= 2)
        for (int j = k / 2; j > 0; j /= 2) {
            int other = t ^ j;
            if (other > t && (s[t] > s[other]) == ((t & k) == 0)) {
                int kept = s[t];
                s[t] = s[other];
                s[other] = kept;
            }
            __syncthreads();
        }
    data[place()] = s[t];
}

// launch 6 64 i32[1000]:i*3 i32[384]:0 1000
__global__ void search(const int* sorted, int* found, int n) {
    int low = 0, high = n - 1, wanted = place() * 7, at = -1;
    while (low <= high) {
        int middle = (low + high) / 2;
        if (sorted[middle] == wanted) {
            at = middle;
            break;
        }
        if (sorted[middle] < wanted)
            low = middle + 1;
        else
            high = middle - 1;
    }
    found[place()] = at;
}

__device__ __noinline__ float polynomial(const float* terms, float x) {
    return (terms[0] * x + terms[1]) * x + terms[2];
}

// launch 6 64 f32[3]:i f32[384]:i
__global__ void callTwice(const float* terms, float* data) {
    float y = polynomial(terms, data[place()]);
    data[place()] = place() % 4 == 0 ? polynomial(terms, y) : y;
}

// launch 6 64 i32[384]:i*5%7 f32[384]:i
__global__ void choose(const int* kinds, float* data) {
    int i = place();
    switch (kinds[i]) {
    case 0: data[i] += 1; break;
    case 1: data[i] *= 3; break;
    case 2: data[i] = 0; break;
    case 3: data[i] = fabsf(data[i] - 9); break;
    case 5: data[i] = kinds[383 - i]; break;
    }
}

// launch 6 128 f32[1800]:i%11 f32[1800]:0 300
__global__ void softmaxRows(const float* in, float* out, int n) {
    __shared__ float s[128];
    const float* row = in + blockIdx.x * n;
    float sum = 0;
    for (int k = threadIdx.x; k < n; k += 128) sum += expf(row[k]);
    s[threadIdx.x] = sum;
    __syncthreads();
    for (int d = 64; d > 0; d /= 2) {
        if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];
        __syncthreads();
    }
    for (int k = threadIdx.x; k < n; k += 128) out[blockIdx.x * n + k] = expf(row[k]) / s[0];
}

// launch 6 64 f32[1536]:i f32[384]:0
__global__ void copyAsynchronously(const float4* in, float* out) {
    __shared__ float4 s[64];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[place()], 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[place()] = s[63 - threadIdx.x].y;
}

// launch 3x3 32 f16[2304]:i%3 f16[2304]:i%2 f32[2304]:0 48
__global__ void multiplyFragments(const half* a, const half* b, float* c, int n) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(left, a + blockIdx.y * 16 * n + k, n);
        load_matrix_sync(right, b + blockIdx.x * 16 * n + k, n);
        mma_sync(sums, left, right, sums);
    }
    store_matrix_sync(c + blockIdx.y * 16 * n + blockIdx.x * 16, sums, n, mem_row_major);
}

// launch 4x4 16x8 i32[2048]:0 40
__global__ void mandelbrot(int* out, int most) {
    int px = blockIdx.x * 16 + threadIdx.x, py = blockIdx.y * 8 + threadIdx.y, k = 0;
    float cx = px / 32.0f - 1.5f, cy = py / 16.0f - 1, x = 0, y = 0;
    for (; k < most && fmaf(x, x, __fmul_rn(y, y)) < 4; ++k) {
        float next = fmaf(x, x, fmaf(-y, y, cx));
        y = fmaf(2 * x, y, cy);
        x = next;
    }
    out[py * 64 + px] = k;
}

// launch 6 64 f32[384]:i f32[384]:0 1
__global__ void loadAgain(const float* in, float* out, int mode) {
    __shared__ float s[66];
    int t = threadIdx.x;
    s[t] = in[place()];
    if (t < 2) s[64 + t] = 0;
    __syncthreads();
    float x = s[t];
    if (mode > 0 && x > 20) x += s[t + 1];
    s[t] = x;
    if (t % 2) out[place()] = s[t] + s[64] + s[65];
}
