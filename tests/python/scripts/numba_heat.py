"""The heat equation: a launch for each step with two arrays that swap, and then one launch with a grid's barrier."""

import numpy as np
from numba import cuda


@cuda.jit
def step(old, new, rate):
    i = cuda.grid(1)
    if 0 < i < old.size - 1:
        new[i] = old[i] + rate * (old[i - 1] - 2 * old[i] + old[i + 1])


@cuda.jit
def all_steps(old, new, rate, steps):
    grid = cuda.cg.this_grid()
    i = cuda.grid(1)
    for _ in range(steps):
        if 0 < i < old.size - 1:
            new[i] = old[i] + rate * (old[i - 1] - 2 * old[i] + old[i + 1])
        grid.sync()
        old, new = new, old


start = np.zeros(200)
start[100] = 1000
expected = start.copy()
for _ in range(40):
    expected[1:-1] += 0.25 * np.diff(expected, 2)

a, b = cuda.to_device(start), cuda.to_device(start)
for _ in range(40):
    step[4, 64](a, b, 0.25)
    a, b = b, a
np.testing.assert_allclose(a.copy_to_host(), expected, atol=1e-9)

a, b = cuda.to_device(start), cuda.to_device(start)
all_steps[4, 64](a, b, 0.25, 40)
np.testing.assert_allclose(a.copy_to_host(), expected, atol=1e-9)
print("passed")
