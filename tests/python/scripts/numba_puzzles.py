"""Puzzles in which a plain function is made by a factory, and is compiled afterwards."""

import numba
import numpy as np
from numba import cuda

THREADS = 8


def pooling(cuda):
    def call(out, a, size) -> None:
        shared = cuda.shared.array(THREADS, numba.float32)
        i = cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x
        local_i = cuda.threadIdx.x
        if i < size:
            shared[local_i] = a[i]
        cuda.syncthreads()
        total = 0
        for back in range(3):
            if local_i - back >= 0:
                total += shared[local_i - back]
        out[i] = total

    return call


def row_sums(cuda):
    def call(out, a, size: int) -> None:
        cache = cuda.shared.array(THREADS, numba.float32)
        i, batch = cuda.threadIdx.x, cuda.blockIdx.y
        cache[i] = a[batch, i] if i < size else 0
        step = 1
        while step < THREADS:
            cuda.syncthreads()
            if i % (2 * step) == 0:
                cache[i] += cache[i + step]
            step *= 2
        if i == 0:
            out[batch, 0] = cache[0]

    return call


a, out = np.arange(8), np.zeros(8)
cuda.jit(pooling(cuda))[(1, 1), (THREADS, 1)](out, a, 8)
np.testing.assert_allclose(out, [a[max(i - 2, 0) : i + 1].sum() for i in range(8)])

rows, sums = np.arange(24).reshape(4, 6), np.zeros((4, 1))
cuda.jit(row_sums(cuda))[(1, 4), (THREADS, 1)](sums, rows, 6)
np.testing.assert_allclose(sums[:, 0], rows.sum(axis=1))
print("passed")
