// Fifty kernels whose counts were first looked at when the code that counts machine code was done.
#include <cuda_fp16.h>

#include <cstdio> // With a host header, Gridglass compiles the file with nvcc, as was done for Nsight Compute.

__device__ int global() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }

// launch 12 256 f32[3000]:i%7-3 3000
__global__ void relu(float* x, int n) {
    int i = global();
    if (i < n && x[i] < 0) x[i] = 0;
}

// launch 5x4 16x16 u8[12600]:i%256 u8[4200]:0 70 60
__global__ void grey(const unsigned char* rgb, unsigned char* out, int w, int h) {
    if (column() >= w || row() >= h) return;
    int i = row() * w + column();
    out[i] = 0.21f * rgb[3 * i] + 0.72f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2];
}

// launch 5 128 f32[10000]:i f32[10000]:0 2500
__global__ void copyVectors(const float4* in, float4* out, int n) {
    for (int i = global(); i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}

// launch 7 128 shared=512 i32[896]:i
__global__ void reverseBlocks(int* data) {
    extern __shared__ int held[];
    held[threadIdx.x] = data[global()];
    __syncthreads();
    data[global()] = held[blockDim.x - 1 - threadIdx.x];
}

// launch 5x5 16x16 f32[5625]:i f32[5625]:0 75
__global__ void transposeNaive(const float* in, float* out, int n) {
    if (column() < n && row() < n) out[column() * n + row()] = in[row() * n + column()];
}

// launch 3x3 32x32 f32[8100]:i f32[8100]:0 90
__global__ void transposePadded(const float* in, float* out, int n) {
    __shared__ float tile[32][33];
    if (column() < n && row() < n) tile[threadIdx.y][threadIdx.x] = in[row() * n + column()];
    __syncthreads();
    int x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

// launch 3x3 32x32 f32[6400]:i%7 f32[6400]:i%3 f32[6400]:0 80
__global__ void tiles32(const float* a, const float* b, float* c, int n) {
    __shared__ float left[32][32], right[32][32];
    int tx = threadIdx.x, ty = threadIdx.y;
    float value = 0;
    for (int phase = 0; phase < (n + 31) / 32; ++phase) {
        if (row() < n && phase * 32 + tx < n)
            left[ty][tx] = a[row() * n + phase * 32 + tx];
        else
            left[ty][tx] = 0;
        if (column() < n && phase * 32 + ty < n)
            right[ty][tx] = b[(phase * 32 + ty) * n + column()];
        else
            right[ty][tx] = 0;
        __syncthreads();
        for (int k = 0; k < 32; ++k) value += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    if (row() < n && column() < n) c[row() * n + column()] = value;
}

// launch 4x4 8x8 f64[1024]:i%7 f64[1024]:i%3 f64[1024]:0 32
__global__ void tilesOfDoubles(const double* a, const double* b, double* c, int n) {
    __shared__ double left[8][8], right[8][8];
    double value = 0;
    for (int m = 0; m < n / 8; ++m) {
        left[threadIdx.y][threadIdx.x] = a[row() * n + m * 8 + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(m * 8 + threadIdx.y) * n + column()];
        __syncthreads();
        for (int k = 0; k < 8; ++k) value += left[threadIdx.y][k] * right[k][threadIdx.x];
        __syncthreads();
    }
    c[row() * n + column()] = value;
}

// launch 3x3 16x16 f32[2304]:i%7 f32[2304]:0 48
__global__ void timesOwnTranspose(const float* a, float* c, int n) {
    __shared__ float rows[16][16], others[16][16];
    float value = 0;
    for (int m = 0; m < n; m += 16) {
        rows[threadIdx.y][threadIdx.x] = a[row() * n + m + threadIdx.x];
        others[threadIdx.y][threadIdx.x] = a[(blockIdx.x * 16 + threadIdx.y) * n + m + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < 16; ++k) value += rows[threadIdx.y][k] * others[threadIdx.x][k];
        __syncthreads();
    }
    c[row() * n + column()] = value;
}

// launch 3x3 128 f32[9216]:i%7 f32[9216]:i%3 f32[9216]:0 96
__global__ void stripsOfResults(const float* a, const float* b, float* c, int n) {
    __shared__ float left[32 * 4], right[4 * 32];
    int t = threadIdx.x, x = t % 32, y = t / 32;
    float results[8] = {};
    for (int m = 0; m < n; m += 4) {
        left[t] = a[(blockIdx.y * 32 + t / 4) * n + m + t % 4];
        right[t] = b[(m + y) * n + blockIdx.x * 32 + x];
        __syncthreads();
        for (int k = 0; k < 4; ++k)
            for (int r = 0; r < 8; ++r) results[r] += left[(y * 8 + r) * 4 + k] * right[k * 32 + x];
        __syncthreads();
    }
    for (int r = 0; r < 8; ++r) c[(blockIdx.y * 32 + y * 8 + r) * n + blockIdx.x * 32 + x] = results[r];
}

// launch 3x2 16x16 f32[1480]:i%7 f32[1110]:i%3 f32[1200]:1 30 40 37 2.0 0.5
__global__ void gemm(const float* b, const float* a, float* c, int m, int n, int depth, float alpha, float beta) {
    if (row() < m && column() < n) {
        float value = 0;
        for (int k = 0; k < depth; ++k) value += a[row() * depth + k] * b[k * n + column()];
        c[row() * n + column()] = alpha * value + beta * c[row() * n + column()];
    }
}

// launch 8 256 f32[7000]:i%4 f32[7000]:2 f32[8]:0 7000
__global__ void dot(const float* a, const float* b, float* partial, int n) {
    __shared__ float cache[256];
    float sum = 0;
    for (int i = global(); i < n; i += blockDim.x * gridDim.x) sum += a[i] * b[i];
    cache[threadIdx.x] = sum;
    __syncthreads();
    for (int i = blockDim.x / 2; i != 0; i /= 2) {
        if (threadIdx.x < i) cache[threadIdx.x] += cache[threadIdx.x + i];
        __syncthreads();
    }
    if (threadIdx.x == 0) partial[blockIdx.x] = cache[0];
}

// launch 6 256 i32[3072]:i%10 i32[6]:0
__global__ void lastWarpUnrolled(const int* in, int* out) {
    __shared__ int s[256];
    int t = threadIdx.x, i = blockIdx.x * 512 + t;
    s[t] = in[i] + in[i + 256];
    __syncthreads();
    for (int d = 128; d > 32; d >>= 1) {
        if (t < d) s[t] += s[t + d];
        __syncthreads();
    }
    if (t < 32) {
        volatile int* v = s;
        for (int d = 32; d > 0; d >>= 1) v[t] += v[t + d];
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

// launch 6 128 f32[1536]:i%10
__global__ void reduceInPlace(float* data) {
    float* own = data + blockIdx.x * 256;
    for (int stride = 1; stride <= blockDim.x; stride *= 2) {
        if (threadIdx.x % stride == 0) own[2 * threadIdx.x] += own[2 * threadIdx.x + stride];
        __syncthreads();
    }
}

// launch 6 128 f32[768]:i*31%97 i32[6]:0
__global__ void argMax(const float* in, int* out) {
    __shared__ float values[128];
    __shared__ int places[128];
    int t = threadIdx.x;
    values[t] = in[global()];
    places[t] = global();
    __syncthreads();
    for (int d = 64; d > 0; d /= 2) {
        if (t < d && values[t + d] > values[t]) {
            values[t] = values[t + d];
            places[t] = places[t + d];
        }
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = places[0];
}

// launch 6 256 i32[1500]:i%10 i32[1]:0 1500
__global__ void warpSums(const int* in, int* total, int n) {
    int x = global() < n ? in[global()] : 0;
    for (int d = 16; d > 0; d >>= 1) x += __shfl_xor_sync(~0u, x, d);
    if ((threadIdx.x & 31) == 0) atomicAdd(total, x);
}

// launch 6 64 i32[768]:i%5 i32[768]:0 128
__global__ void scanUpAndDown(const int* in, int* out, int n) {
    __shared__ int s[128];
    int t = threadIdx.x, offset = 1;
    s[2 * t] = in[2 * global()];
    s[2 * t + 1] = in[2 * global() + 1];
    for (int d = n >> 1; d > 0; d >>= 1, offset *= 2) {
        __syncthreads();
        if (t < d) s[offset * (2 * t + 2) - 1] += s[offset * (2 * t + 1) - 1];
    }
    if (t == 0) s[n - 1] = 0;
    for (int d = 1; d < n; d *= 2) {
        offset >>= 1;
        __syncthreads();
        if (t < d) {
            int a = offset * (2 * t + 1) - 1, b = offset * (2 * t + 2) - 1, kept = s[a];
            s[a] = s[b];
            s[b] += kept;
        }
    }
    __syncthreads();
    out[2 * global()] = s[2 * t];
    out[2 * global() + 1] = s[2 * t + 1];
}

// launch 6 256 f32[1536]:i%5 f32[1536]:0
__global__ void scanTwoBuffers(const float* in, float* out) {
    __shared__ float s[2][256];
    int t = threadIdx.x, from = 0;
    s[0][t] = in[global()];
    __syncthreads();
    for (int d = 1; d < blockDim.x; d *= 2, from = 1 - from) {
        if (t >= d)
            s[1 - from][t] = s[from][t] + s[from][t - d];
        else
            s[1 - from][t] = s[from][t];
        __syncthreads();
    }
    out[global()] = s[from][t];
}

// launch 6 128 i32[768]:i%5 i32[768]:0
__global__ void scanByWarps(const int* in, int* out) {
    __shared__ int totals[4];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, x = in[global()];
    for (int d = 1; d < 32; d *= 2) {
        int below = __shfl_up_sync(~0u, x, d);
        if (lane >= d) x += below;
    }
    if (lane == 31) totals[warp] = x;
    __syncthreads();
    for (int w = 0; w < warp; ++w) x += totals[w];
    out[global()] = x;
}

// launch 10 256 u8[2500]:90+i*7%40 u32[7]:0 2500
__global__ void countLetters(const unsigned char* text, unsigned* bins, int n) {
    if (global() >= n) return;
    int letter = text[global()] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&bins[letter / 4], 1);
}

// launch 6 128 i32[5000]:i*i%256 i32[256]:0 5000
__global__ void privateBins(const int* in, int* bins, int n) {
    __shared__ int own[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x) own[b] = 0;
    __syncthreads();
    for (int i = global(); i < n; i += blockDim.x * gridDim.x) atomicAdd(&own[in[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        if (own[b] > 0) atomicAdd(&bins[b], own[b]);
}

// launch 8 128 u32[1]:0 20
__global__ void throwDarts(unsigned* hits, int darts) {
    unsigned state = global() * 2654435761u + 1, inside = 0;
    for (int k = 0; k < darts; ++k) {
        unsigned x = (state = state * 1664525 + 1013904223) >> 20, y = (state = state * 1664525 + 1013904223) >> 20;
        if (x * x + y * y < 1 << 24) ++inside;
    }
    atomicAdd(hits, inside);
}

// launch 5x5 16x16 f32[4900]:i%9 f32[4900]:0 70
__global__ void jacobi(const float* in, float* out, int n) {
    int x = column(), y = row(), i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

// launch 4x4 16x16 f32[4096]:i%9 f32[4096]:0 64
__global__ void heatTile(const float* in, float* out, int n) {
    __shared__ float s[18][18];
    int x = column(), y = row(), tx = threadIdx.x + 1, ty = threadIdx.y + 1;
    s[ty][tx] = in[y * n + x];
    if (tx == 1) s[ty][0] = x > 0 ? in[y * n + x - 1] : 0;
    if (tx == 16) s[ty][17] = x < n - 1 ? in[y * n + x + 1] : 0;
    if (ty == 1) s[0][tx] = y > 0 ? in[(y - 1) * n + x] : 0;
    if (ty == 16) s[17][tx] = y < n - 1 ? in[(y + 1) * n + x] : 0;
    __syncthreads();
    out[y * n + x] = s[ty][tx] + 0.1f * (s[ty][tx - 1] + s[ty][tx + 1] + s[ty - 1][tx] + s[ty + 1][tx] - 4 * s[ty][tx]);
}

// launch 3x3x3 8x8x4 f32[5760]:i%9 f32[5760]:0 24 10
__global__ void sevenPoints(const float* in, float* out, int n, int depth) {
    int x = column(), y = row(), z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * n + y) * n + x;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= depth - 1) return;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

// launch 8 128 f32[1000]:i%9 f32[9]:i f32[1000]:0 9 1000
__global__ void convolve(const float* in, const float* mask, float* out, int width, int n) {
    int i = global();
    if (i >= n) return;
    float value = 0;
    for (int k = 0; k < width; ++k) {
        int at = i - width / 2 + k;
        if (at >= 0 && at < n) value += in[at] * mask[k];
    }
    out[i] = value;
}

__constant__ float filter[5][5];

// launch 4x4 16x16 f32[2025]:i%9 f32[2025]:0 45
__global__ void convolveTile(const float* in, float* out, int n) {
    __shared__ float s[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 12 + tx - 2, y = blockIdx.y * 12 + ty - 2;
    s[ty][tx] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
    __syncthreads();
    if (tx < 2 || ty < 2 || tx >= 14 || ty >= 14 || x >= n || y >= n) return;
    float value = 0;
    for (int j = 0; j < 5; ++j)
        for (int k = 0; k < 5; ++k) value += filter[j][k] * s[ty + j - 2][tx + k - 2];
    out[y * n + x] = value;
}

// launch 4x4 16x16 u8[3600]:i*i%256 u8[3600]:0 60
__global__ void sobel(const unsigned char* in, unsigned char* out, int n) {
    int x = column(), y = row();
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    const unsigned char* p = in + y * n + x;
    int across = p[1 - n] + 2 * p[1] + p[n + 1] - p[-n - 1] - 2 * p[-1] - p[n - 1];
    int down = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[1 - n];
    out[y * n + x] = min(255, abs(across) + abs(down));
}

// launch 3x3 16x16 u8[2304]:i*i%7%2 u8[2304]:0 48
__global__ void life(const unsigned char* in, unsigned char* out, int n) {
    int alive = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if (dx != 0 || dy != 0) alive += in[(row() + dy + n) % n * n + (column() + dx + n) % n];
    out[row() * n + column()] = alive == 3 || (alive == 2 && in[row() * n + column()]);
}

// launch 3x3 8x8 f32[2304]:i*7%31 f32[576]:0 48
__global__ void maxPool(const float* in, float* out, int n) {
    __shared__ float s[16][16];
    for (int y = threadIdx.y; y < 16; y += 8)
        for (int x = threadIdx.x; x < 16; x += 8) s[y][x] = in[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x];
    __syncthreads();
    int x = 2 * threadIdx.x, y = 2 * threadIdx.y;
    out[row() * (n / 2) + column()] = fmaxf(fmaxf(s[y][x], s[y][x + 1]), fmaxf(s[y + 1][x], s[y + 1][x + 1]));
}

// launch 6 128 f32[3072]:i%13 f32[3072]:0 512
__global__ void layerNorm(const float* in, float* out, int n) {
    __shared__ float sums[4], squares[4];
    const float* x = in + blockIdx.x * n;
    float sum = 0, square = 0;
    for (int k = threadIdx.x; k < n; k += blockDim.x) {
        sum += x[k];
        square += x[k] * x[k];
    }
    for (int d = 16; d > 0; d /= 2) {
        sum += __shfl_down_sync(~0u, sum, d);
        square += __shfl_down_sync(~0u, square, d);
    }
    if (threadIdx.x % 32 == 0) {
        sums[threadIdx.x / 32] = sum;
        squares[threadIdx.x / 32] = square;
    }
    __syncthreads();
    float mean = (sums[0] + sums[1] + sums[2] + sums[3]) / n;
    float scale = rsqrtf((squares[0] + squares[1] + squares[2] + squares[3]) / n - mean * mean + 1e-5f);
    for (int k = threadIdx.x; k < n; k += blockDim.x) out[blockIdx.x * n + k] = (x[k] - mean) * scale;
}

// launch 5 64 f32[3000]:i%13 f32[3000]:0 300 10
__global__ void softmaxByThread(const float* in, float* out, int rows, int n) {
    if (global() >= rows) return;
    const float* x = in + global() * n;
    float most = x[0], sum = 0;
    for (int k = 1; k < n; ++k) most = fmaxf(most, x[k]);
    for (int k = 0; k < n; ++k) sum += expf(x[k] - most);
    for (int k = 0; k < n; ++k) out[global() * n + k] = expf(x[k] - most) / sum;
}

// launch 8 128 f32[1000]:(i%64-32)/8.0 1000
__global__ void gelu(float* x, int n) {
    if (int i = global(); i < n) x[i] = 0.5f * x[i] * (1 + tanhf(0.79788f * (x[i] + 0.044715f * x[i] * x[i] * x[i])));
}

// launch 8 128 f32[1024]:20+i%30 f32[1024]:25+i%7 f32[1024]:0
__global__ void priceOptions(const float* price, const float* strike, float* call) {
    int i = global();
    float d = (logf(price[i] / strike[i]) + 0.065f) / 0.3f;
    call[i] = price[i] * normcdff(d) - strike[i] * expf(-0.02f) * normcdff(d - 0.3f);
}

struct Body {
    float x, y, z, vx, vy, vz;
};

// launch 8 128 f32[6000]:i%17 0.5 1000
__global__ void moveBodies(Body* bodies, float dt, int n) {
    if (global() >= n) return;
    Body& body = bodies[global()];
    body.x += body.vx * dt;
    body.y += body.vy * dt;
    body.z += body.vz * dt;
    if (body.y > 16) body.vy = -body.vy;
}

// launch 5 64 f32[1280]:i%23 f32[1280]:0 320
__global__ void gravity(const float4* bodies, float4* pulls, int n) {
    __shared__ float4 near[64];
    float4 own = bodies[global()], pull = {};
    for (int tile = 0; tile < n / 64; ++tile) {
        near[threadIdx.x] = bodies[tile * 64 + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < 64; ++k) {
            float dx = near[k].x - own.x, dy = near[k].y - own.y, dz = near[k].z - own.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), cubed = inverse * inverse * inverse;
            pull.x += dx * cubed;
            pull.y += dy * cubed;
            pull.z += dz * cubed;
        }
        __syncthreads();
    }
    pulls[global()] = pull;
}

// launch 8 128 f32[2000]:i*7%50 f32[16]:i*3 i32[1000]:0 1000
__global__ void nearestCentre(const float* points, const float* centres, int* labels, int n) {
    __shared__ float s[16];
    if (threadIdx.x < 16) s[threadIdx.x] = centres[threadIdx.x];
    __syncthreads();
    if (global() >= n) return;
    float best = 1e30f;
    int label = 0;
    for (int k = 0; k < 8; ++k) {
        float dx = points[2 * global()] - s[2 * k], dy = points[2 * global() + 1] - s[2 * k + 1];
        if (dx * dx + dy * dy < best) {
            best = dx * dx + dy * dy;
            label = k;
        }
    }
    labels[global()] = label;
}

// launch 10 128 f32[8000]:i%5 f32[200]:i%3 f32[40]:0 200
__global__ void warpPerRow(const float* m, const float* v, float* out, int n) {
    int r = global() / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = lane; k < n; k += 32) sum += m[r * n + k] * v[k];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (lane == 0) out[r] = sum;
}

// launch 5 64 f32[15000]:i%5 f32[300]:0 50 300
__global__ void columnSums(const float* m, float* out, int rows, int columns) {
    if (global() >= columns) return;
    out[global()] = 0;
    for (int r = 0; r < rows; ++r) out[global()] += m[r * columns + global()];
}

// launch 6 64 i32[2304]:i%5==4?-1:i*29%384 f32[2304]:1 f32[384]:i f32[384]:0 384 6
__global__ void sparsePadded(const int* columns, const float* values, const float* x, float* y, int rows, int width) {
    float sum = 0;
    for (int k = 0; k < width; ++k) {
        int c = columns[k * rows + global()];
        if (c >= 0) sum += values[k * rows + global()] * x[c];
    }
    y[global()] = sum;
}

// launch 6 64 i32[385]:i*3+i%3 i32[1160]:i*41%384 i32[384]:i%4 i32[384]:0 1
__global__ void widenFrontier(const int* starts, const int* edges, const int* levels, int* next, int level) {
    int v = global();
    if (levels[v] != level) return;
    for (int e = starts[v]; e < starts[v + 1]; ++e)
        if (levels[edges[e]] > level) next[edges[e]] = 1;
}

// launch 6 32 i32[384]:i*53%101
__global__ void oddEvenSort(int* data) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = data[blockIdx.x * 64 + t];
    s[t + 32] = data[blockIdx.x * 64 + t + 32];
    __syncthreads();
    for (int phase = 0; phase < 64; ++phase) {
        int i = 2 * t + phase % 2;
        if (i + 1 < 64 && s[i] > s[i + 1]) {
            int kept = s[i];
            s[i] = s[i + 1];
            s[i + 1] = kept;
        }
        __syncthreads();
    }
    data[blockIdx.x * 64 + t] = s[t];
    data[blockIdx.x * 64 + t + 32] = s[t + 32];
}

// launch 6 128 i32[768]:i*53%131 i32[768]:0
__global__ void rankSort(const int* in, int* out) {
    __shared__ int s[128];
    int own = s[threadIdx.x] = in[global()], rank = 0;
    __syncthreads();
    for (int k = 0; k < 128; ++k) rank += s[k] < own;
    out[blockIdx.x * 128 + rank] = own;
}

// launch 8 128 i32[1024]:0
__global__ void isPrime(int* flags) {
    int n = global() + 2;
    for (int d = 2; d * d <= n; ++d)
        if (n % d == 0) return;
    flags[global()] = 1;
}

// launch 8 64 u8[520]:97+i*i%3 u8[4]:97+i%2 i32[1]:0 4
__global__ void findWord(const unsigned char* text, const unsigned char* word, int* count, int length) {
    int k = 0;
    while (k < length && text[global() + k] == word[k]) ++k;
    if (k > 1) atomicAdd(count, 1);
}

// launch 3x3 16x8 f32[1152]:i*37%64 f32[1152]:0 48 24
__global__ void median(const float* in, float* out, int w, int h) {
    float window[9];
    for (int k = 0; k < 9; ++k)
        window[k] = in[min(max(row() + k / 3 - 1, 0), h - 1) * w + min(max(column() + k % 3 - 1, 0), w - 1)];
    for (int a = 0; a < 5; ++a) {
        int least = a;
        for (int b = a + 1; b < 9; ++b)
            if (window[b] < window[least]) least = b;
        float kept = window[a];
        window[a] = window[least];
        window[least] = kept;
    }
    out[row() * w + column()] = window[4];
}

// launch 5 128 f32[25600]:i%3 f32[25600]:0 3
__global__ void __launch_bounds__(1024, 2) tooManyRegisters(const float* in, float* out, int steps) {
    float state[40];
#pragma unroll
    for (int k = 0; k < 40; ++k) state[k] = in[k * 640 + global()];
#pragma unroll 1
    for (int s = 0; s < steps; ++s)
#pragma unroll
        for (int k = 0; k < 40; ++k) state[k] += state[39 - k] * state[(k + 1) % 40];
#pragma unroll
    for (int k = 0; k < 40; ++k) out[k * 640 + global()] = state[k];
}

// launch 8 128 f16[2000]:i%8 f16[2000]:1 1000
__global__ void addHalves(const half2* x, half2* y, int n) {
    if (global() < n) y[global()] = __hadd2(x[global()], y[global()]);
}

// launch 6 64 f32[768]:i%7
__global__ void butterflies(float* data) {
    struct Complex {
        float re, im;
    };
    __shared__ Complex s[64];
    int t = threadIdx.x;
    s[t] = {data[2 * global()], data[2 * global() + 1]};
    for (int half = 1; half < 64; half *= 2) {
        __syncthreads();
        Complex own = s[t], other = s[t ^ half];
        __syncthreads();
        s[t] = t & half ? Complex{other.re - own.re, other.im - own.im} : Complex{own.re + other.re, own.im + other.im};
    }
    data[2 * global()] = s[t].re;
    data[2 * global() + 1] = s[t].im;
}

// launch 6 96 f32[1728]:i%19 f32[576]:0
__global__ void lengthsOfTriples(const float* xyz, float* lengths) {
    __shared__ float s[288];
    for (int k = 0; k < 3; ++k) s[k * 96 + threadIdx.x] = xyz[blockIdx.x * 288 + k * 96 + threadIdx.x];
    __syncthreads();
    const float* own = s + 3 * threadIdx.x;
    lengths[global()] = sqrtf(own[0] * own[0] + own[1] * own[1] + own[2] * own[2]);
}
