"""Times a tiled multiply of Numba on Gridglass's simulator and on Numba's own, which runs each thread in Python."""

import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
from numba import cuda, float32

TILE, SIZE = 16, 64


@cuda.jit
def multiply(a, b, c):
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    x, y = cuda.grid(2)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        tile_a[ty, tx] = a[y, start + tx]
        tile_b[ty, tx] = b[start + ty, x]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[ty, k] * tile_b[k, tx]
        cuda.syncthreads()
    c[y, x] = total


def seconds_of(launch: Callable[..., object]) -> float:
    a, b = np.random.default_rng(0).random((2, SIZE, SIZE), np.float32)
    c = np.zeros_like(a)
    start = time.perf_counter()
    launch((SIZE // TILE,) * 2, (TILE, TILE), a, b, c)
    seconds = time.perf_counter() - start
    np.testing.assert_allclose(c, a @ b, rtol=1e-5)
    return seconds


def main() -> None:
    warnings.simplefilter("ignore")
    if os.environ.get("NUMBA_ENABLE_CUDASIM"):
        print(statistics.median(seconds_of(lambda grid, block, *it: multiply[grid, block](*it)) for _ in range(3)))
        return
    import gridglass

    first, *later = (seconds_of(lambda *it: gridglass.run(multiply, *it, device="sim:h100")) for _ in range(10))
    ours = statistics.median(later)
    theirs = float(subprocess.check_output([sys.executable, __file__], env={**os.environ, "NUMBA_ENABLE_CUDASIM": "1"}))
    print(f"Numba's tiled multiply of {SIZE} x {SIZE}")
    print(f"  Numba's simulator  {theirs * 1000:8.0f} ms")
    print(f"  Gridglass          {ours * 1000:8.1f} ms, with all counts and checks: {theirs / ours:.0f} times as fast")
    print(f"  its first launch   {first * 1000:8.0f} ms, with compiling")


if __name__ == "__main__":
    main()
