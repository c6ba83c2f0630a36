"""A matrix multiply with tiles in shared memory, on device arrays whose sizes are no multiples of the tile."""

import numpy as np
from numba import cuda, float32

TILE = 16


@cuda.jit
def multiply(A, B, C):
    tile_a = cuda.shared.array(shape=(TILE, TILE), dtype=float32)
    tile_b = cuda.shared.array(shape=(TILE, TILE), dtype=float32)
    x, y = cuda.grid(2)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, A.shape[1], TILE):
        tile_a[ty, tx] = A[y, start + tx] if y < A.shape[0] and start + tx < A.shape[1] else 0
        tile_b[ty, tx] = B[start + ty, x] if start + ty < B.shape[0] and x < B.shape[1] else 0
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[ty, k] * tile_b[k, tx]
        cuda.syncthreads()
    if y < C.shape[0] and x < C.shape[1]:
        C[y, x] = total


random = np.random.default_rng(1)
a, b = random.random((50, 70), np.float32), random.random((70, 33), np.float32)
c = cuda.device_array((50, 33), np.float32)
multiply[(3, 4), (TILE, TILE)](cuda.to_device(a), cuda.to_device(b), c)
cuda.synchronize()
np.testing.assert_allclose(c.copy_to_host(), a @ b, rtol=1e-5)
print("passed")
