"""Device functions, complex numbers, and signatures that are given ahead."""

import numpy as np
from numba import cuda


def escape(x, y, most):
    c, z = complex(x, y), 0j
    for i in range(most):
        z = z * z + c
        if z.real * z.real + z.imag * z.imag >= 4:
            return i
    return most


escape_on_gpu = cuda.jit("uint32(float64, float64, uint32)", device=True)(escape)


@cuda.jit("void(float64, float64, float64, uint8[:, :], uint32)")
def draw(left, top, step, image, most):
    start_x, start_y = cuda.grid(2)
    stride_x, stride_y = cuda.gridsize(2)
    for x in range(start_x, image.shape[1], stride_x):
        for y in range(start_y, image.shape[0], stride_y):
            image[y, x] = escape_on_gpu(left + x * step, top + y * step, most)


image = np.zeros((32, 48), np.uint8)
on_device = cuda.to_device(image)
draw[(2, 2), (16, 8)](-2, -1, 0.0625, on_device, 20)
on_device.copy_to_host(image)
np.testing.assert_array_equal(image, [[escape(-2 + x / 16, -1 + y / 16, 20) for x in range(48)] for y in range(32)])
print("passed")
