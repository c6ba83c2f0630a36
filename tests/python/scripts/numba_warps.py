"""A reduction by shuffles, dynamic shared memory, local and constant arrays, and printing."""

import numpy as np
from numba import cuda, float32

WEIGHTS = np.array([1, 2, 1], np.float32) / 4


@cuda.jit(device=True, inline=True)
def warp_sum(value):
    offset = 16
    while offset > 0:
        value += cuda.shfl_down_sync(0xFFFFFFFF, value, offset)
        offset //= 2
    return value


@cuda.jit(fastmath=True)
def smooth_and_sum(x, total):
    partial = cuda.shared.array(0, float32)
    weights = cuda.const.array_like(WEIGHTS)
    window = cuda.local.array(3, float32)
    i, warp = cuda.grid(1), cuda.threadIdx.x // 32
    value = float32(0)
    for k in range(3):
        window[k] = x[(i + k - 1) % x.size]
        value += window[k] * weights[k]
    value = warp_sum(value)
    if cuda.laneid == 0:
        partial[warp] = value
    cuda.syncthreads()
    if cuda.threadIdx.x < partial.size:
        cuda.atomic.add(total, 0, partial[cuda.threadIdx.x])
    if i == 0:
        print("warps in a block:", partial.size)


x, total = np.arange(512, dtype=np.float32), np.zeros(1, np.float32)
smooth_and_sum[4, 128, 0, 4 * 4](x, total)
cuda.synchronize()
assert total[0] == x.sum()
print("passed")
