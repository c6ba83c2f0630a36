// Ten kernels that give wrong values and do not fault. Each has one ordinary mistake.

__global__ void multiply(const float* a, const float* b, float* c, int n) {
    __shared__ float tileOfA[16][16];
    __shared__ float tileOfB[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * 16 + x;
    int row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        tileOfA[y][x] = a[row * n + start + x];
        tileOfB[y][x] = b[(start + x) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += tileOfA[y][k] * tileOfB[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void plainMultiply(const float* a, const float* b, float* c, int n) {
    int column = blockIdx.x * 16 + threadIdx.x;
    int row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void reduce(const int* in, int* sums) {
    __shared__ int partial[64];
    int t = threadIdx.x;
    partial[t] = in[blockIdx.x * 64 + t];
    __syncthreads();
    for (int half = 32; half > 1; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

__global__ void plainReduce(const int* in, int* sums) {
    int sum = 0;
    for (int k = 0; k < 64; ++k) sum += in[blockIdx.x * 64 + k];
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * gridDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void transpose(const int* in, int* out, int n) {
    __shared__ int tile[8][9];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * 8 + y) * n + blockIdx.x * 8 + x];
    __syncthreads();
    int row = blockIdx.y * 8 + y;
    int column = blockIdx.x * 8 + x;
    out[row * n + column] = tile[x][y];
}

__global__ void smooth(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float left = in[max(i - 1, 0)];
    float right = in[min(i + 1, n - 1)];
    float weight = 1 / 3;
    out[i] = weight * (left + in[i] + right);
}

__global__ void scan(const int* in, int* out) {
    __shared__ int s[32];
    int t = threadIdx.x;
    s[t] = in[t];
    for (int d = 1; d < 32; d *= 2) {
        __syncthreads();
        int left = t > d ? s[t - d] : 0;
        __syncthreads();
        s[t] += left;
    }
    out[t] = s[t];
}

__global__ void plainScan(const int* in, int* out) {
    int sum = 0;
    for (int k = 0; k <= threadIdx.x; ++k) sum += in[k];
    out[threadIdx.x] = sum;
}

__global__ void stencil(const int* in, int* out, int n) {
    __shared__ int window[34];
    int t = threadIdx.x;
    int i = blockIdx.x * 32 + t;
    window[t + 1] = in[i];
    if (t == 0) window[0] = i > 0 ? in[i - 1] : 0;
    if (t == 31) window[33] = i + 1 < n ? in[i] : 0;
    __syncthreads();
    out[i] = window[t] + window[t + 1] + window[t + 2];
}

__global__ void rowMaximum(const float* in, float* out, int columns) {
    int row = threadIdx.x;
    float best = 0;
    for (int k = 0; k < columns; ++k) best = fmaxf(best, in[row * columns + k]);
    out[row] = best;
}

__device__ int sumOfWarp(int value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_up_sync(0xffffffff, value, offset);
    return value;
}

__global__ void reduceByShuffles(const int* in, int* sums) {
    int first = blockIdx.x * 64 + threadIdx.x;
    int sum = sumOfWarp(in[first] + in[first + 32]);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void brighten(const unsigned char* in, unsigned char* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned char raised = in[i] + 60;
    out[i] = min((int)raised, 255);
}
