// Each thread makes one pixel the mean of the square around it.
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    // A pixel is three bytes: red, green and blue.
    for (int colour = 0; colour < 3; ++colour) {
        int sum = 0, count = 0;
        for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); ++row) {
            for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); ++column) {
                sum += in[(row * width + column) * 3 + colour];
                ++count;
            }
        }
        out[(y * width + x) * 3 + colour] = sum / count;
    }
}
