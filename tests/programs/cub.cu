#include "check.h"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>

__global__ void number(int* out) {
    using Scan = cub::BlockScan<int, 128>;
    __shared__ Scan::TempStorage storage;
    Scan(storage).ExclusiveSum(2, out[blockIdx.x * 128 + threadIdx.x]);
}

int main() {
    int *values = onDevice<int>(400 * 128), *sum = onDevice<int>(1);
    number<<<400, 128>>>(values);
    size_t bytes = 0;
    OK(cub::DeviceReduce::Sum(nullptr, bytes, values, sum, 400 * 128));
    OK(cub::DeviceReduce::Sum(onDevice<char>(bytes), bytes, values, sum, 400 * 128));
    EXPECT(fetched(sum) == 400 * 127 * 128);
    return verdict();
}
