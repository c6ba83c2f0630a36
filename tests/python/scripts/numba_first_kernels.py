"""A first lesson: NumPy arrays go straight into kernels, with a guard, a grid-stride loop and a 2D grid."""

import math

import numpy as np
from numba import cuda


@cuda.jit
def add(x, y, out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = x[i] + y[i]


@cuda.jit
def scale(x, factor):
    for i in range(cuda.grid(1), x.shape[0], cuda.gridsize(1)):
        x[i] *= factor


@cuda.jit
def distances(out):
    column, row = cuda.grid(2)
    if row < out.shape[0] and column < out.shape[1]:
        out[row, column] = math.sqrt(row**2 + column**2)


assert cuda.is_available()
x = np.arange(1000, dtype=np.float32)
out = np.zeros_like(x)
add[math.ceil(x.size / 128), 128](x, 2 * x, out)
np.testing.assert_array_equal(out, 3 * x)

scale[2, 64](out, 0.5)
np.testing.assert_array_equal(out, 1.5 * x)

table = np.zeros((20, 37))
distances[(3, 3), (16, 8)](table)
np.testing.assert_allclose(table, np.hypot(*np.indices(table.shape)))
print("passed")
