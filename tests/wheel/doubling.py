"""A script that uses the installed module."""

import gridglass as gg
import numpy as np

values = np.arange(8, dtype=np.float32)
run = gg.run("__global__ void twice(float* a) { a[threadIdx.x] *= 2; }", 1, 8, values)
run.export("twice.svg")
print("sum", values.sum(), "with", gg.__file__)
