"""Atomics in shared and in global memory, on the bytes of a text."""

import numpy as np
from numba import cuda, int32


@cuda.jit
def count_letters(text, counts, largest):
    own = cuda.shared.array(128, int32)
    own[cuda.threadIdx.x] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), text.size, cuda.gridsize(1)):
        cuda.atomic.add(own, text[i], 1)
        cuda.atomic.max(largest, 0, text[i])
    cuda.syncthreads()
    cuda.atomic.add(counts, cuda.threadIdx.x, own[cuda.threadIdx.x])


text = np.frombuffer(b"many hands make light work, and many threads make a histogram " * 200, np.uint8)
counts, largest = cuda.to_device(np.zeros(128, np.int64)), cuda.to_device(np.zeros(1))
count_letters[6, 128](cuda.to_device(text), counts, largest)
np.testing.assert_array_equal(counts.copy_to_host(), np.bincount(text, minlength=128))
assert largest[0] == text.max()
print("passed")
