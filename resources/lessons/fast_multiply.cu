// Four ways to compute c = a * b, for square matrices whose side n is a multiple of 128. All use blocks of 16 x 16.

__global__ void naive(const float* a, const float* b, float* c, int n) {
    int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void sharedTiles(const float* a, const float* b, float* c, int n) {
    __shared__ float tileOfA[16][16], tileOfB[16][16];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        tileOfA[y][x] = a[row * n + start + x];
        tileOfB[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += tileOfA[y][k] * tileOfB[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// A block computes 128 x 128 elements, and each thread keeps 8 x 8 of them in registers.
__global__ void registerTiles(const float* a, const float* b, float* c, int n) {
    __shared__ float tileOfA[128][16], tileOfB[16][128];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 128, top = blockIdx.y * 128;
    float sums[8][8] = {};
    for (int start = 0; start < n; start += 16) {
        for (int i = 0; i < 128; i += 16) {
            tileOfA[i + y][x] = a[(top + i + y) * n + start + x];
            tileOfB[y][i + x] = b[(start + y) * n + left + i + x];
        }
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            for (int i = 0; i < 8; ++i)
                for (int j = 0; j < 8; ++j) sums[i][j] += tileOfA[16 * i + y][k] * tileOfB[k][16 * j + x];
        __syncthreads();
    }
    for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) c[(top + 16 * i + y) * n + left + 16 * j + x] = sums[i][j];
}

struct alignas(16) Four {
    float at[4];
};

// The same, but four floats move at once, and the next tiles are on their way while these are multiplied.
__global__ void __launch_bounds__(256, 2) loadsAhead(const float* a, const float* b, float* c, int n) {
    const int depth = 16;
    __shared__ Four tileOfA[2][depth][33], tileOfB[2][depth][32]; // That of a is transposed, and padded.
    int t = threadIdx.y * 16 + threadIdx.x, left = blockIdx.x * 128, top = blockIdx.y * 128;
    int x = t / 32 % 2 * 8 + t / 2 % 8, y = t / 64 * 4 + t / 16 % 2 * 2 + t % 2; // A warp is 8 wide and 4 high.
    a += (top + t / 2) * n + t % 2 * 4;
    b += t / 32 * n + left + t % 32 * 4;
    Four nextOfA[depth / 8], nextOfB[depth / 8], sums[8][2] = {};
    auto askFor = [&](int start) {
        for (int k = 0; k < depth; k += 8) {
            nextOfA[k / 8] = (const Four&)a[start + k];
            nextOfB[k / 8] = (const Four&)b[(start + k) * n];
        }
    };
    askFor(0);
#pragma unroll 2
    for (int next = depth, turn = 0; next <= n; next += depth, turn = 1 - turn) {
        for (int k = 0; k < depth; k += 8) {
            for (int i = 0; i < 4; ++i) tileOfA[turn][k + t % 2 * 4 + i][t / 8].at[t / 2 % 4] = nextOfA[k / 8].at[i];
            tileOfB[turn][k + t / 32][t % 32] = nextOfB[k / 8];
        }
        __syncthreads();
        if (next < n) askFor(next);
#pragma unroll
        for (int k = 0; k < depth; ++k) {
            Four ofA[2] = {tileOfA[turn][k][y], tileOfA[turn][k][16 + y]};
            Four ofB[2] = {tileOfB[turn][k][x], tileOfB[turn][k][16 + x]};
            for (int i = 0; i < 8; ++i)
                for (int j = 0; j < 8; ++j) sums[i][j / 4].at[j % 4] += ofA[i / 4].at[i % 4] * ofB[j / 4].at[j % 4];
        }
    }
    for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 2; ++j)
            (Four&)c[(top + i / 4 * 64 + 4 * y + i % 4) * n + left + 64 * j + 4 * x] = sums[i][j];
}
