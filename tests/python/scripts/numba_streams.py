"""Streams, events, and pinned, mapped and managed memory, with slices of a device array."""

import numpy as np
from numba import cuda


@cuda.jit
def square(x):
    i = cuda.grid(1)
    if i < x.size:
        x[i] *= x[i]


gpu = cuda.get_current_device()
assert gpu.WARP_SIZE == 32
assert gpu.MULTIPROCESSOR_COUNT > 0
print(gpu.name, gpu.compute_capability, cuda.current_context().get_memory_info().total)

data = cuda.pinned_array(1024, np.float32)
data[:] = np.arange(1024)
start, end = cuda.event(), cuda.event()
start.record()
streams = [cuda.stream() for _ in range(4)]
for k, stream in enumerate(streams):
    part = data[256 * k : 256 * (k + 1)]
    on_device = cuda.to_device(part, stream=stream)
    square[2, 128, stream](on_device)
    on_device.copy_to_host(part, stream=stream)
cuda.synchronize()
end.record()
end.synchronize()
assert cuda.event_elapsed_time(start, end) > 0
np.testing.assert_array_equal(data, np.arange(1024) ** 2)

for shared_with_host in (cuda.mapped_array(64, np.float32), cuda.managed_array(64, np.float32)):
    np.asarray(shared_with_host)[:] = 3
    square[1, 64](shared_with_host)
    cuda.synchronize()
    assert (np.asarray(shared_with_host) == 9).all()

whole = cuda.to_device(np.full(100, 2.0))
square[1, 64](whole[5:95:3])
expected = np.full(100, 2.0)
expected[5:95:3] = 4
np.testing.assert_array_equal(whole.copy_to_host(), expected)
matrix = np.arange(12, dtype=np.float32).reshape(3, 4)
np.testing.assert_array_equal(cuda.to_device(matrix).T.copy_to_host(), matrix.T)
print("passed")
