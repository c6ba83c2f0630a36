"""Kernels that Numba writes itself: vectorize, guvectorize, reduce, forall, and assignment to a slice."""

import math

import numpy as np
from numba import cuda, guvectorize, vectorize


@vectorize(["float32(float32, float32)"], target="cuda")
def bell(x, width):
    return math.exp(-((x / width) ** 2))


@guvectorize(["void(float32[:], float32[:])"], "(n)->()", target="cuda")
def row_norm(row, out):
    total = 0
    for value in row:
        total += value * value
    out[0] = math.sqrt(total)


@cuda.reduce
def add_up(a, b):
    return a + b


@cuda.jit
def double(x):
    i = cuda.grid(1)
    if i < len(x):
        x[i] *= 2


x = np.linspace(-2, 2, 600, dtype=np.float32)
np.testing.assert_allclose(bell(x, np.float32(2)), np.exp(-((x / 2) ** 2)), rtol=1e-5)
np.testing.assert_allclose(row_norm(x.reshape(20, 30)), np.linalg.norm(x.reshape(20, 30), axis=1), rtol=1e-5)
assert add_up(np.arange(1234.0)) == 1233 * 1234 / 2

on_device = cuda.to_device(np.ones(3000))
double.forall(len(on_device))(on_device)
on_device[10:20] = 5
assert on_device.copy_to_host().sum() == 2 * 2990 + 50
print("passed")
