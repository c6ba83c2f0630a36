"""Estimates pi with Numba's random numbers, whose states are an array of records."""

import numpy as np
from numba import cuda
from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_uniform_float32


@cuda.jit
def throw_darts(states, darts, estimates):
    thread = cuda.grid(1)
    inside = 0
    for _ in range(darts):
        x = xoroshiro128p_uniform_float32(states, thread)
        y = xoroshiro128p_uniform_float32(states, thread)
        if x**2 + y**2 <= 1:
            inside += 1
    estimates[thread] = 4 * inside / darts


states = create_xoroshiro128p_states(256, seed=7)
first, second = np.zeros(256, np.float32), np.zeros(256, np.float32)
throw_darts[4, 64](states, 200, first)
throw_darts[4, 64](states, 200, second)
assert abs(first.mean() - np.pi) < 0.05
assert (first != second).any(), "the states must move on"
print("passed")
